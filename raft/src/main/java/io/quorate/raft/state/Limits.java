package io.quorate.raft.state;

/**
 * Bounds on what Raft holds in memory and in flight.
 *
 * @param messageBytes an append grows no further once it is this large
 * @param inFlightBytes entries sent to one follower and not yet synced there
 * @param cacheBytes entries kept in memory after they are committed and synced
 */
public record Limits(int messageBytes, int inFlightBytes, int cacheBytes) {
    /** With the largest append before it, an entry of this size still fits a 4 MiB message. */
    public static final int MAX_ENTRY_BYTES = (3 << 20) + (256 << 10);

    public static final Limits DEFAULT = new Limits(512 << 10, 4 << 20, 1 << 20);
}
