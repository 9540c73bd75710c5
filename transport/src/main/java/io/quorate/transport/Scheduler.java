package io.quorate.transport;

import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A core's thread and its clocks. A task that throws halts the core for good. */
public interface Scheduler extends Executor {
    /** Runs the task after those already queued. Any thread may call this. */
    @Override
    void execute(Runnable task);

    void schedule(long delayMs, Runnable task);

    long monotonicMs();

    /** For timestamps and retention alone: it may jump. */
    long wallClockMs();

    /** Runs blocking work on {@code worker}, then hands its result to {@code then} on this scheduler. */
    default <T> void offload(Executor worker, Supplier<T> work, Consumer<T> then) {
        worker.execute(() -> {
            try {
                T result = work.get();
                execute(() -> then.accept(result));
            } catch (RuntimeException | Error e) {
                execute(() -> {
                    throw e;
                });
            }
        });
    }
}
