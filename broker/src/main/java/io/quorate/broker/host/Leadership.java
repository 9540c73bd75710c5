package io.quorate.broker.host;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Set;

/**
 * This broker's lead of one partition under one leader epoch. Any thread may use it, and no method blocks.
 *
 * <p>A report stands until it has taken effect or has become impossible, through any failure of the quorum or the
 * network. {@link Host#lead} is then called again, and {@link #partition} shows the outcome.
 */
public interface Leadership {
    /** The latest state that the host has been told of. */
    PartitionState partition();

    /**
     * The replicas that could be elected without this leader's knowing: those in sync, and those reported in sync whose
     * outcome is not yet certain. This broker is among them.
     */
    Set<Integer> required();

    /**
     * Whether data that these brokers hold will survive every clean election: all that are {@link #required} have it,
     * at least the minimum are in sync, and this leadership is not known to be over.
     */
    boolean mayAcknowledge(Set<Integer> holders);

    /**
     * Says that the replica holds all that has been acknowledged, and makes it {@link #required} before returning. The
     * host must not acknowledge anything between finding that out and calling this.
     *
     * @param brokerEpoch the replica's own, as it gave it when it showed what it holds. A restart may lose that data, and
     *     the epoch keeps a late report from vouching for the new process
     * @return false if the report is void: the replica is not active under that epoch, the leader is still recovering, or
     *     the leadership is over
     */
    @CanIgnoreReturnValue
    boolean reportInSync(int replica, long brokerEpoch);

    /** Asks to go on without the replica. It stays {@link #required} until the quorum has agreed. */
    void reportOutOfSync(int replica);

    /** Says that the leader has put its data in order after an unclean election. Until then no replica can join it. */
    void reportRecovered();
}
