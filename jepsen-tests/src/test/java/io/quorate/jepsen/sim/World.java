package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Simulated time, and the one queue of everything that is going to happen. */
final class World {
    private record Event(long atMs, long order, Runnable action) {}

    private final Queue<Event> events = new PriorityQueue<>(
            (a, b) -> a.atMs() != b.atMs() ? Long.compare(a.atMs(), b.atMs()) : Long.compare(a.order(), b.order()));
    private final SplittableRandom random;
    private long nowMs;
    private long scheduled;

    World(long seed) {
        random = new SplittableRandom(seed);
    }

    long nowMs() {
        return nowMs;
    }

    SplittableRandom random() {
        return random;
    }

    /** How many events there have been. Two runs that differ anywhere soon differ here. */
    long eventCount() {
        return scheduled;
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Mostly within {@code usualMs}, and now and then far longer. */
    long latencyMs(int usualMs) {
        return random.nextInt(chance(0.02) ? 10 * usualMs + 1 : usualMs + 1);
    }

    void after(long delayMs, Runnable action) {
        events.add(new Event(nowMs + delayMs, scheduled++, action));
    }

    void runFor(long durationMs) {
        runUntil(() -> false, durationMs);
    }

    /** Runs until the condition holds at some instant, for at most that long, and returns whether it did. */
    @CanIgnoreReturnValue
    boolean runUntil(BooleanSupplier condition, long limitMs) {
        for (long endMs = nowMs + limitMs; nowMs < endMs; nowMs++) {
            for (int burst = 0; !events.isEmpty() && events.element().atMs() <= nowMs; burst++) {
                verify(burst < 1_000_000, "time stands still: some task keeps asking for itself");
                events.remove().action().run();
            }
            if (condition.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }
}
