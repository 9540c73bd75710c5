package io.quorate.benchmarks.plan;

/** A set of measurements of Quorate alone. */
public enum Suite {
    STABILITY,
    GROWTH,
    VOTERS,
    FOLLOWERS,
    OVERLOAD,
    BREADTH,
    LOOKUP,
    DAY_TWO
}
