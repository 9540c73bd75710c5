package io.quorate.metadata;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.proto.log.PartitionChangeRecord;
import io.quorate.proto.log.PartitionRecord;
import java.util.UUID;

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
        int partitionEpoch) {
    public static final int NO_LEADER = -1;

    public Partition {
        verify(
                directories.isEmpty() || directories.size() == replicas.length(),
                "directories %s do not match replicas %s",
                directories,
                replicas);
    }

    static Partition of(PartitionRecord record, SharedLists lists) {
        return new Partition(
                lists.share(record.getReplicasList()),
                lists.share(record.getIsrList()),
                Uuids.fromProtos(record.getDirectoriesList()),
                record.getLeader(),
                record.getLeaderEpoch(),
                record.getPartitionEpoch());
    }

    /** Kafka's brokers derive the epochs from the same records, so the two rules here must stay as Kafka has them. */
    Partition after(PartitionChangeRecord change, SharedLists lists) {
        return new Partition(
                change.hasReplicas() ? lists.share(change.getReplicas().getIdsList()) : replicas,
                change.hasIsr() ? lists.share(change.getIsr().getIdsList()) : isr,
                change.hasDirectories()
                        ? Uuids.fromProtos(change.getDirectories().getIdsList())
                        : directories,
                change.hasLeader() ? change.getLeader() : leader,
                change.hasLeader() ? leaderEpoch + 1 : leaderEpoch,
                partitionEpoch + 1);
    }
}
