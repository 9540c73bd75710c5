package io.quorate.broker.host;

/**
 * A broker that holds a partition.
 *
 * @param address {@code HOST:PORT}, or empty if it is not registered
 * @param brokerEpoch names one run of its process, or is -1 if it is not registered
 * @param active neither fenced nor shutting down, and so fit to be in sync
 */
public record Replica(int id, String address, long brokerEpoch, boolean active) {}
