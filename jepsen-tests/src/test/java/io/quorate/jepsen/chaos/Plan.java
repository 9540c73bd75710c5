package io.quorate.jepsen.chaos;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/**
 * What a run is to do. The seed fixes the order of the faults and each client's dice, but real time does the rest.
 *
 * @param size the number of controllers
 * @param duration how long faults go on at least
 */
record Plan(int size, Duration duration, long seed) {
    Plan {
        checkArgument(Set.of(3, 5, 7).contains(size), "chaos.size is %s. Give 3, 5 or 7.", size);
    }

    /** Each must strike. A run of under a minute leaves out those that take longest. */
    Set<Fault> faults() {
        return duration.toMinutes() > 0
                ? EnumSet.allOf(Fault.class)
                : EnumSet.complementOf(EnumSet.of(Fault.RESIZE, Fault.STOP_BROKER, Fault.PAUSE_BROKER));
    }
}
