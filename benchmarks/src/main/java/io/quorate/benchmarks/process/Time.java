package io.quorate.benchmarks.process;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Timing, and waiting with an end. */
public final class Time {
    /** Longer than anything here takes on a system that works. */
    public static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final long POLL_MS = 2;

    public interface Action {
        void run() throws Exception;
    }

    private Time() {}

    public static double millis(Action action) throws Exception {
        long start = System.nanoTime();
        action.run();
        return (System.nanoTime() - start) / 1e6;
    }

    public static double seconds(Action action) throws Exception {
        return millis(action) / 1000;
    }

    /** An exception counts as "not yet", and the last one is the cause of a timeout. */
    public static void until(String what, Callable<Boolean> condition) throws Exception {
        until(what, POLL_MS, condition);
    }

    public static void until(String what, long pollMs, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        Exception last = null;
        while (System.nanoTime() - start < PATIENCE.toNanos()) {
            try {
                if (condition.call()) {
                    return;
                }
            } catch (Exception notYet) {
                last = notYet;
            }
            Thread.sleep(pollMs);
        }
        throw new IllegalStateException("Gave up waiting until " + what, last);
    }

    public static <T> Future<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    @CanIgnoreReturnValue
    public static <T> T await(Future<T> future) throws Exception {
        return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
}
