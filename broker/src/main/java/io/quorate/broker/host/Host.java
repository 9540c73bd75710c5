package io.quorate.broker.host;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The program that keeps the partitions' data.
 *
 * <p>It is called on one thread, which does nothing else. It hears of committed states in order, and skips those that
 * passed while it was busy. Of each state it hears first what to drop, then of a topic's configs, then of its partitions.
 *
 * <p>A callback that throws stops the broker. One that blocks for too long has it fenced until the host has caught up.
 */
public interface Host {
    /** The first call: lists the partitions that the host holds. Those that are no longer its own will be dropped or orphaned. */
    Set<PartitionId> open() throws IOException;

    /**
     * Lead the partition. Called again with the same object whenever its state changes, as when a report takes effect or
     * proves impossible, and with a new object for each new leader epoch.
     */
    void lead(Leadership leadership) throws IOException;

    /** Follow the partition's leader, if it has one, and no earlier one. Called again whenever its state changes. */
    void follow(PartitionState partition) throws IOException;

    /** Discard the partition, which has been deleted or moved to other brokers. */
    void drop(PartitionId partition) throws IOException;

    /**
     * Stop serving the partition, but keep its data: the cluster was restored from a backup that does not give it to this
     * broker, so this may be the only copy. Called again after each start for as long as {@link #open} lists it.
     *
     * <p>The cluster may later give this broker a partition of the same id. A host that must not take the old data for
     * that one's should set it aside here.
     */
    default void orphan(PartitionId partition) throws IOException {}

    /** The effective configs of a topic that the host has a partition of: at first, and whenever they change. */
    default void configureTopic(UUID topicId, String name, Map<String, String> configs) throws IOException {}

    /** The broker's effective configs: at first, and whenever they may have changed. */
    default void configureBroker(Map<String, String> configs) throws IOException {}

    /**
     * The last call of a controlled shutdown. The host is to stop taking data from leaders, and then make all that it has
     * taken durable.
     *
     * @return whether it will find all of that again, so that the quorum may still trust it to lead after a restart
     */
    default boolean flush() throws IOException {
        return false;
    }

    /** Whether there is no data to lose, so that a partition that {@link #open} does not list is no cause for alarm. */
    default boolean isStateless() {
        return false;
    }
}
