package io.quorate.cli.console;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CompletableFuture;

/** Lets a command finish in its own way, and with its own exit status, on Ctrl-C or SIGTERM. */
public final class StopSignal {
    private StopSignal() {}

    /** Completes on a signal. The JVM then stays up for as long as the calling thread does. */
    public static CompletableFuture<Void> listen() {
        var signalled = new CompletableFuture<Void>();
        Thread command = Thread.currentThread();
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            signalled.complete(null);
                            Uninterruptibles.joinUninterruptibly(command);
                        },
                        "quorate-stop"));
        return signalled;
    }
}
