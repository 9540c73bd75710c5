package io.quorate.jepsen.chaos;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/**
 * What a run is to do. The seed fixes the order of the faults and each client's dice, but real time does the rest.
 *
 * @param size the number of controllers
 * @param duration how long faults go on at least. With zero it is the short form, which deals each fault once
 */
record Plan(int size, Duration duration, long seed) {
    Plan {
        checkArgument(Set.of(3, 5, 7).contains(size), "chaos.nodes has %s. Give 3, 5 or 7.", size);
        checkArgument(!duration.isNegative(), "chaos.minutes is negative.");
    }

    boolean isShort() {
        return duration.isZero();
    }

    String name() {
        return "%d-nodes-%d-minutes-seed-%d".formatted(size, duration.toMinutes(), seed);
    }

    /** Each must strike. The short form leaves out those that take longest. */
    Set<Fault> faults() {
        return isShort()
                ? EnumSet.complementOf(EnumSet.of(Fault.RESIZE, Fault.STOP_BROKER, Fault.PAUSE_BROKER))
                : EnumSet.allOf(Fault.class);
    }
}
