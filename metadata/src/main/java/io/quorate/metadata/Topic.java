package io.quorate.metadata;

import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A topic as of one image. One that is deleted and created again keeps its name, but has a new id. */
public final class Topic {
    private final String name;
    private final UUID id;
    private final long changedAt;
    private final boolean isProtected;
    final PersistentMap<String, String> configs;
    private final PartitionArray partitions;

    Topic(
            String name,
            UUID id,
            long changedAt,
            boolean isProtected,
            PersistentMap<String, String> configs,
            PartitionArray partitions) {
        this.name = name;
        this.id = id;
        this.changedAt = changedAt;
        this.isProtected = isProtected;
        this.configs = configs;
        this.partitions = partitions;
    }

    public String name() {
        return name;
    }

    public UUID id() {
        return id;
    }

    /**
     * The last offset of the batch that created the topic, or last added partitions to it or changed its configs.
     * Changes to a partition do not count, so that a broker's restart fails nobody's conditional write.
     */
    public long changedAt() {
        return changedAt;
    }

    /** Whether it cannot be deleted. */
    public boolean isProtected() {
        return isProtected;
    }

    /** Those set on the topic itself, ordered by key. */
    public Map<String, String> configs() {
        return configs;
    }

    public int partitionCount() {
        return partitions.size();
    }

    /** Throws {@link IndexOutOfBoundsException} unless the index is from 0 to below {@link #partitionCount}. */
    public Partition partition(int index) {
        return partitions.get(index);
    }

    public int replicationFactor() {
        return partitionCount() == 0 ? 0 : partition(0).replicationFactor();
    }

    PartitionArray partitions() {
        return partitions;
    }

    Topic withPartitions(PartitionArray newPartitions, long offset) {
        return new Topic(name, id, offset, isProtected, configs, newPartitions);
    }

    Topic withProtection(boolean on) {
        return new Topic(name, id, changedAt, on, configs, partitions);
    }

    Topic withConfig(String key, @Nullable String value, long offset) {
        return new Topic(name, id, offset, isProtected, configs.withOrWithout(key, value), partitions);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Topic that
                && id.equals(that.id)
                && changedAt == that.changedAt
                && isProtected == that.isProtected
                && name.equals(that.name)
                && configs.equals(that.configs)
                && partitions.equals(that.partitions);
    }

    @Override
    public int hashCode() {
        return Objects.hash(id, changedAt);
    }

    @Override
    public String toString() {
        return "Topic[" + name + ", id " + Uuids.toText(id) + ", " + partitionCount() + " partitions]";
    }
}
