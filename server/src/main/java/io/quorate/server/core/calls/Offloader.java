package io.quorate.server.core.calls;

import io.quorate.controller.Background;
import io.quorate.proto.api.Failure;
import io.quorate.transport.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs long work on the node's background thread. What it throws is its caller's failure, and not the node's. */
public final class Offloader implements Background {
    private final Scheduler scheduler;
    private final Executor worker;

    public Offloader(Scheduler scheduler, Executor worker) {
        this.scheduler = scheduler;
        this.worker = worker;
    }

    @Override
    public <T> void run(Supplier<T> work, Consumer<T> done, Consumer<Failure> failed) {
        var outcome = new CompletableFuture<Runnable>();
        scheduler.offload(
                worker,
                () -> {
                    try {
                        T result = work.get();
                        outcome.complete(() -> done.accept(result));
                    } catch (RuntimeException e) {
                        Failure failure = Failures.of(e);
                        outcome.complete(() -> failed.accept(failure));
                    }
                },
                () -> outcome.join().run());
    }
}
