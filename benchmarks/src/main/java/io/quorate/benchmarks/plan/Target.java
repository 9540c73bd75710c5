package io.quorate.benchmarks.plan;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.Immutable;

/**
 * What Quorate's figure must reach.
 *
 * @param bound a multiple of the best peer's figure or, if there are no peers to go by, the figure itself
 */
@Immutable
public record Target(boolean higherIsBetter, double bound, ImmutableList<Contender> against) {
    static Target atLeast(double bound, Peers against) {
        return new Target(true, bound, against.members);
    }

    static Target atMost(double bound, Peers against) {
        return new Target(false, bound, against.members);
    }

    public boolean isMetBy(double value) {
        return higherIsBetter ? value >= bound : value <= bound;
    }
}
