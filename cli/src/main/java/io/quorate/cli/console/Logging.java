package io.quorate.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.EncoderBase;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.logging.LogManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up logging in code, which starts much sooner than from XML. */
public final class Logging {
    private Logging() {}

    /** For client commands, whose errors say all there is to say. */
    public static void silence() {
        // gRPC logs every failed connection here, with a stack trace.
        LogManager.getLogManager().reset();
        context().reset();
        context().getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    }

    /** For servers: one line on stderr for each event. */
    public static void toStderr() {
        var appender = new ConsoleAppender<ILoggingEvent>();
        appender.setContext(context());
        appender.setTarget("System.err");
        appender.setEncoder(new OneLine());
        appender.start();
        var root = context().getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.WARN);
        root.addAppender(appender);
        context().getLogger("io.quorate").setLevel(Level.toLevel(System.getProperty("quorate.log"), Level.INFO));
    }

    private static LoggerContext context() {
        return (LoggerContext) LoggerFactory.getILoggerFactory();
    }

    static final class OneLine extends EncoderBase<ILoggingEvent> {
        private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                        "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
                .withZone(ZoneOffset.UTC);

        @Override
        public byte[] encode(ILoggingEvent event) {
            IThrowableProxy thrown = event.getThrowableProxy();
            String message = event.getFormattedMessage()
                    + (thrown == null ? "" : " (" + thrown.getClassName() + ": " + thrown.getMessage() + ")");
            return "%s %-5s %s\n"
                    .formatted(TIME.format(event.getInstant()), event.getLevel(), Text.escape(message))
                    .getBytes(UTF_8);
        }

        @Override
        public byte[] headerBytes() {
            return new byte[0];
        }

        @Override
        public byte[] footerBytes() {
            return headerBytes();
        }
    }
}
