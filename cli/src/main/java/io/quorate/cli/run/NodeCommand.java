package io.quorate.cli.run;

import io.quorate.broker.QuorateBroker;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.Logging;
import io.quorate.cli.console.StopSignal;
import io.quorate.cli.options.ConfigFile;
import io.quorate.cli.options.TlsOption;
import io.quorate.monitor.Monitor;
import io.quorate.monitor.MonitorSettings;
import io.quorate.server.QuorateServer;
import io.quorate.transport.Address;
import io.quorate.transport.thread.OwnThread;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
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

    record Started(CompletableFuture<Void> stopped, Runnable close, Consumer<Monitor> showTo) {
        Started closingAlso(Runnable after) {
            return new Started(
                    stopped,
                    () -> {
                        close.run();
                        after.run();
                    },
                    showTo);
        }
    }

    @Mixin
    private TlsOption tlsOption;

    /** Loaded before {@link #prepare}. */
    @Nullable
    Tls tls;

    @Option(names = "--insecure", description = "Allow listening beyond loopback without TLS, open to anyone.")
    boolean insecure;

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "Serve /metrics, /livez, /readyz and a controller's dashboard here.")
    private @Nullable Address http;

    @Option(names = "--public-metrics", description = "With TLS, serve /metrics to callers with no certificate.")
    private boolean publicMetrics;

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
        return new Started(server.stopped(), server::close, monitor -> monitor.watch(server));
    }

    final Started started(QuorateBroker broker) {
        return new Started(broker.stopped(), broker::close, monitor -> monitor.watch(broker));
    }

    @Override
    public final void run() {
        if (publicMetrics && http == null) {
            throw CommandFailure.configuration("--public-metrics needs a port to serve them on. Add --http HOST:PORT.");
        }
        tls = tlsOption.load();
        Supplier<Started> start = CommandFailure.checking(this::prepare);
        CompletableFuture<Void> told = StopSignal.listen();
        Logging.toStderr();
        // Before the node, which may take long to replay its log, and touches no file if the port is taken.
        try (Monitor monitor =
                http == null ? null : Monitor.start(new MonitorSettings(http, tls, insecure, publicMetrics))) {
            serve(start.get(), monitor, told);
        }
    }

    private void serve(Started node, @Nullable Monitor monitor, CompletableFuture<Void> told) {
        try {
            if (monitor != null) {
                node.showTo().accept(monitor);
            }
            CompletableFuture.anyOf(told, node.stopped(), stopWithStdin ? endOfStdin() : told)
                    .join();
            LoggerFactory.getLogger(NodeCommand.class).info("Stopping");
        } finally {
            node.close().run();
        }
        node.stopped().join();
    }

    private static CompletableFuture<Void> endOfStdin() {
        Runnable drain = () -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        return CompletableFuture.runAsync(drain, new OwnThread("quorate-stdin"));
    }
}
