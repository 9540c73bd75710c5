package io.quorate.raft.state;

/**
 * Raft's timeouts, all derived from one. They bear on how soon it recovers, never on safety.
 *
 * @param electionMs how long a follower goes without a leader before it may campaign
 */
public record Timing(long electionMs) {
    public long heartbeatMs() {
        return electionMs / 10;
    }

    /** How often the driver should tick. */
    public long tickMs() {
        return Math.max(1, electionMs / 40);
    }

    /** How long a leader goes on without hearing from a majority, and how long a transfer may take. */
    public long patienceMs() {
        return 2 * electionMs;
    }

    /** How long a node makes its callers wait for a leader: longer than an election takes. */
    public long callWaitMs() {
        return 3 * electionMs;
    }

    /** How long one write may take before the disk counts as hung. */
    public long diskStallMs() {
        return 4 * electionMs;
    }
}
