package io.quorate.metadata;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.proto.log.PartitionChangeRecord;
import io.quorate.proto.log.PartitionRecord;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One partition's replicas and leadership.
 *
 * @param replicas the brokers that hold it, in order of preference as leader
 * @param isr the replicas that are in sync
 * @param directories the log directory of each replica, or empty if they are not known
 * @param leader a broker's id, or {@link #NO_LEADER}
 * @param leaderEpoch rises with each election
 * @param partitionEpoch rises with each change of any kind
 */
public record Partition(
        ImmutableIntArray replicas,
        ImmutableIntArray isr,
        ImmutableList<UUID> directories,
        int leader,
        int leaderEpoch,
        int partitionEpoch,
        Unsettled unsettled) {
    public static final int NO_LEADER = -1;

    /** What only a partition in trouble or on the move has. All others share {@link #NONE}, and pay nothing for it. */
    public record Unsettled(
            ImmutableIntArray eligible,
            ImmutableIntArray adding,
            ImmutableIntArray removing,
            int lastLeader,
            boolean recovering) {
        public static final Unsettled NONE =
                new Unsettled(ImmutableIntArray.of(), ImmutableIntArray.of(), ImmutableIntArray.of(), NO_LEADER, false);

        private Unsettled after(PartitionChangeRecord change, SharedValues shared) {
            if (!change.hasEligible()
                    && !change.hasAdding()
                    && !change.hasRemoving()
                    && !change.hasLastLeader()
                    && !change.hasRecovering()) {
                return this;
            }
            Unsettled next = new Unsettled(
                    change.hasEligible() ? shared.brokers(change.getEligible()) : eligible,
                    change.hasAdding() ? shared.brokers(change.getAdding()) : adding,
                    change.hasRemoving() ? shared.brokers(change.getRemoving()) : removing,
                    change.hasLastLeader() ? change.getLastLeader() : lastLeader,
                    change.hasRecovering() ? change.getRecovering() : recovering);
            return next.equals(NONE) ? NONE : next;
        }
    }

    public Partition {
        verify(
                directories.isEmpty() || directories.size() == replicas.length(),
                "directories %s do not match replicas %s",
                directories,
                replicas);
    }

    /** The replicas that are not in sync, but hold all that was acknowledged and so may lead (the ELR). */
    public ImmutableIntArray eligible() {
        return unsettled.eligible();
    }

    /** The replicas that a reassignment is bringing in. */
    public ImmutableIntArray adding() {
        return unsettled.adding();
    }

    /** The replicas that go when a reassignment completes. */
    public ImmutableIntArray removing() {
        return unsettled.removing();
    }

    /** While there is no leader, the last one. Otherwise {@link #NO_LEADER}. */
    public int lastLeader() {
        return unsettled.lastLeader();
    }

    /** Whether its leader was elected uncleanly, and has yet to report that its data is repaired. */
    public boolean recovering() {
        return unsettled.recovering();
    }

    /** Whether a reassignment is under way. */
    public boolean moving() {
        return !adding().isEmpty() || !removing().isEmpty();
    }

    /** Its replicas once any reassignment has completed. */
    public ImmutableIntArray target() {
        return removing().isEmpty()
                ? replicas
                : ImmutableIntArray.copyOf(replicas.asList().stream()
                        .filter(id -> !removing().contains(id))
                        .toList());
    }

    /** How many replicas it has, or will have when its reassignment completes. */
    public int replicationFactor() {
        return replicas.length() - removing().length();
    }

    /** Replicas that are being added are expected to lag, so they do not make it so. */
    public boolean underReplicated() {
        return isr.length() < replicas.length() - adding().length();
    }

    static Partition of(PartitionRecord record, SharedValues shared) {
        ImmutableIntArray replicas = shared.brokers(record.getReplicasCount(), record::getReplicas);
        boolean allInSync = record.getIsrList().equals(record.getReplicasList());
        return new Partition(
                replicas,
                allInSync ? replicas : shared.brokers(record.getIsrCount(), record::getIsr),
                shared.directories(record.getDirectoriesList()),
                record.getLeader(),
                record.getLeaderEpoch(),
                record.getPartitionEpoch(),
                Unsettled.NONE);
    }

    /** Kafka's brokers derive the epochs from the same records, so the two rules here must stay as Kafka has them. */
    Partition after(PartitionChangeRecord change, SharedValues shared) {
        return new Partition(
                change.hasReplicas() ? shared.brokers(change.getReplicas()) : replicas,
                change.hasIsr() ? shared.brokers(change.getIsr()) : isr,
                change.hasDirectories()
                        ? shared.directories(change.getDirectories().getIdsList())
                        : directories,
                change.hasLeader() ? change.getLeader() : leader,
                change.hasLeader() ? leaderEpoch + 1 : leaderEpoch,
                partitionEpoch + 1,
                unsettled.after(change, shared));
    }

    // Written out, since replay calls these for every record, and a record's own are slow until they are fully
    // compiled.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Partition that
                && leader == that.leader
                && leaderEpoch == that.leaderEpoch
                && partitionEpoch == that.partitionEpoch
                && replicas.equals(that.replicas)
                && isr.equals(that.isr)
                && Objects.equals(directories, that.directories)
                && Objects.equals(unsettled, that.unsettled);
    }

    @Override
    public int hashCode() {
        return (((replicas.hashCode() * 1009 + isr.hashCode()) * 31 + leader) * 31 + leaderEpoch) * 31 + partitionEpoch;
    }
}
