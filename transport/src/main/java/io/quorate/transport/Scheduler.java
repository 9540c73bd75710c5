package io.quorate.transport;

import java.util.concurrent.Executor;

/** A core's thread and its clocks. A task that throws halts the core for good. */
public interface Scheduler extends Executor {
    /** Runs the task after those already queued. Any thread may call this. */
    @Override
    void execute(Runnable task);

    /** Even with no delay, input that has arrived meanwhile goes first. */
    void schedule(long delayMs, Runnable task);

    /** Never negative, and never goes back. */
    long monotonicMs();

    /** The same clock, for measuring. */
    default long monotonicNanos() {
        return monotonicMs() * 1_000_000;
    }

    /** For timestamps and retention alone: it may jump. */
    long wallClockMs();

    /** Runs blocking work on {@code worker}, and {@code then} on this scheduler. If the work throws, the core halts. */
    default void offload(Executor worker, Runnable work, Runnable then) {
        worker.execute(() -> {
            try {
                work.run();
                execute(then);
            } catch (RuntimeException | Error e) {
                execute(() -> {
                    throw e;
                });
            }
        });
    }
}
