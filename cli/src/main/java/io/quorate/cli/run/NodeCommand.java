package io.quorate.cli.run;

import io.quorate.broker.QuorateBroker;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.Logging;
import io.quorate.cli.console.StopSignal;
import io.quorate.cli.options.ConfigFile;
import io.quorate.cli.options.TlsOption;
import io.quorate.server.QuorateServer;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The life of a node's process: start, serve until told to stop or until the node gives up, and close. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public abstract class NodeCommand implements Runnable {
    /** For a node that must not outlive its parent, whose end of the pipe closes however it dies. */
    public static final String STOP_WITH_STDIN = "--stop-with-stdin";

    record Started(CompletableFuture<Void> stopped, Runnable close) {}

    @Mixin
    private TlsOption tlsOption;

    /** Loaded before {@link #prepare}. */
    @Nullable
    Tls tls;

    @Option(names = "--insecure", description = "Allow listening beyond loopback without TLS, open to anyone.")
    boolean insecure;

    /** Already read by {@link ConfigFile}. */
    @Option(
            names = ConfigFile.OPTION,
            paramLabel = "FILE",
            description = "Java properties, whose keys are these options' names. Flags win.")
    @Nullable
    Path config;

    @Option(names = STOP_WITH_STDIN, hidden = true)
    private boolean stopWithStdin;

    /** Checks the settings, and returns the way to start the node. */
    abstract Supplier<Started> prepare();

    final Started started(QuorateServer server) {
        return new Started(server.stopped(), server::close);
    }

    final Started started(QuorateBroker broker) {
        return new Started(broker.stopped(), broker::close);
    }

    @Override
    public final void run() {
        tls = tlsOption.load();
        Supplier<Started> start = CommandFailure.checking(this::prepare);
        CompletableFuture<Void> told = StopSignal.listen();
        Logging.toStderr();
        Started node = start.get();
        try {
            CompletableFuture.anyOf(told, node.stopped(), stopWithStdin ? endOfStdin() : told)
                    .join();
            LoggerFactory.getLogger(NodeCommand.class).info("Stopping");
        } finally {
            node.close().run();
        }
        node.stopped().join();
    }

    private static CompletableFuture<Void> endOfStdin() {
        return CompletableFuture.runAsync(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
