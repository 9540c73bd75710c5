package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import com.google.common.hash.Hasher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Simulated time, and the one queue of everything that is going to happen. */
final class World {
    /** The queue is a ring with a slot for each millisecond, which is longer than any delay. */
    private static final int SLOTS = 1 << 15;

    private static final class Event {
        /** Null for what happens outside of every process. */
        final SimProcess process;

        final Runnable action;
        Event next;

        Event(SimProcess process, Runnable action) {
            this.process = process;
            this.action = action;
        }
    }

    private final Event[] firsts = new Event[SLOTS];
    private final Event[] lasts = new Event[SLOTS];
    private final SplittableRandom random;
    private long nowMs;

    /** The rare paths that this run has taken, and the faults that have struck. */
    final Set<String> reached = new HashSet<>();

    /** If set, it takes every message with its time and its ends. */
    Hasher trace;

    World(long seed) {
        random = new SplittableRandom(seed);
    }

    long nowMs() {
        return nowMs;
    }

    SplittableRandom random() {
        return random;
    }

    boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Mostly within {@code usualMs}, and now and then far longer. */
    long latencyMs(int usualMs) {
        return random.nextInt(chance(0.02) ? 10 * usualMs + 1 : usualMs + 1);
    }

    void after(long delayMs, Runnable action) {
        after(delayMs, null, action);
    }

    void after(long delayMs, SimProcess process, Runnable action) {
        verify(delayMs < SLOTS, "a delay of %s ms", delayMs);
        int slot = (int) ((nowMs + delayMs) % SLOTS);
        var event = new Event(process, action);
        if (firsts[slot] == null) {
            firsts[slot] = event;
        } else {
            lasts[slot].next = event;
        }
        lasts[slot] = event;
    }

    void runFor(long durationMs) {
        for (long endMs = nowMs + durationMs; nowMs < endMs; nowMs++) {
            int slot = (int) (nowMs % SLOTS);
            for (int burst = 0; firsts[slot] != null; burst++) {
                verify(burst < 1_000_000, "time stands still: some task keeps asking for itself");
                Event event = firsts[slot];
                firsts[slot] = event.next;
                if (event.process == null) {
                    event.action.run();
                } else {
                    event.process.step(event.action);
                }
            }
            lasts[slot] = null;
        }
    }

    /** Runs until the condition holds at some instant, for at most that long, and returns whether it did. */
    @CanIgnoreReturnValue
    boolean runUntil(BooleanSupplier condition, long limitMs) {
        return runUntil(condition, limitMs, 1);
    }

    boolean runUntil(BooleanSupplier condition, long limitMs, int lookEveryMs) {
        for (long endMs = nowMs + limitMs; nowMs < endMs; ) {
            runFor(lookEveryMs);
            if (condition.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }
}
