package io.quorate.benchmarks.plan;

/** A group of lines that one driver process measures, on clusters that no other session has used. */
public enum Session {
    LOAD,
    LIBRARY,
    FAULTS,
    BROKER_FAULT,
    SCALE,
    KAFKA_BROKERS
}
