package io.quorate.controller;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AlterIsr;
import io.quorate.proto.api.AlterIsrResult;
import io.quorate.proto.api.IsrChange;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Grants or refuses the changes that partition leaders ask for in their in-sync replica sets. */
final class IsrChanges {
    private static final long ANY_EPOCH = -1;

    private record PartitionId(UUID topicId, int index) {}

    private final MetadataImage tip;
    private final int senderId;
    private final Records records = new Records();
    private final PartitionChanges partitions;
    private final Set<PartitionId> changed = new HashSet<>();

    private IsrChanges(MetadataImage tip, int senderId) {
        this.tip = tip;
        this.senderId = senderId;
        partitions = new PartitionChanges(tip, records);
    }

    static Decision decide(MetadataImage tip, AlterIsr request) {
        Broker sender = Registrations.sender(tip, request.getBrokerId(), request.getBrokerEpoch());
        Limits.requirePerWrite(request.getChangesCount(), "ISR changes", Limits.MAX_ISR_CHANGES_PER_WRITE);
        IsrChanges changes = new IsrChanges(tip, sender.id());
        AlterIsrResult.Builder result = AlterIsrResult.newBuilder();
        for (int i = 0; i < request.getChangesCount(); i++) {
            Reason refusal = changes.grantOrRefuse(request.getChanges(i));
            if (refusal != null) {
                result.addRefused(
                        AlterIsrResult.Refused.newBuilder().setChange(i).setReason(refusal));
            }
        }
        return changes.records.decision(
                Cause.ISR_ALTERED, WriteResult.newBuilder().setAlterIsr(result).build());
    }

    private @Nullable Reason grantOrRefuse(IsrChange change) {
        PartitionId id = new PartitionId(Uuids.fromProto(change.getTopicId()), change.getPartition());
        Topic topic = tip.topic(id.topicId());
        if (topic == null) {
            return Reason.UNKNOWN_TOPIC_ID;
        }
        if (id.index() < 0 || id.index() >= topic.partitionCount()) {
            return Reason.UNKNOWN_TOPIC_OR_PARTITION;
        }
        Partition partition = topic.partition(id.index());
        Reason refusal = check(change, partition, changed.contains(id));
        if (refusal != null) {
            return refusal;
        }
        Partition next = partitions
                .edit(topic, id.index())
                .withIsr(ImmutableIntArray.copyOf(change.getIsrList()), change.getRecovering())
                .settle();
        if (partitions.log(topic, id.index(), next)) {
            changed.add(id);
        }
        return next.leader() == senderId ? null : Reason.NEW_LEADER_ELECTED;
    }

    /** In Kafka's order, since its brokers act on which reason they get. */
    private @Nullable Reason check(IsrChange change, Partition partition, boolean changedByThisWrite) {
        if (change.getLeaderEpoch() > partition.leaderEpoch()
                || change.getPartitionEpoch() > partition.partitionEpoch()) {
            return Reason.NOT_CONTROLLER;
        }
        if (change.getLeaderEpoch() < partition.leaderEpoch()) {
            return Reason.FENCED_LEADER_EPOCH;
        }
        if (senderId != partition.leader()) {
            return Reason.INVALID_REQUEST;
        }
        if (change.getPartitionEpoch() < partition.partitionEpoch() || changedByThisWrite) {
            return Reason.INVALID_UPDATE_VERSION;
        }
        if (!isWellFormed(change, partition)) {
            return Reason.INVALID_REQUEST;
        }
        return areAllEligible(change, partition) ? null : Reason.INELIGIBLE_REPLICA;
    }

    private static boolean isWellFormed(IsrChange change, Partition partition) {
        List<Integer> isr = change.getIsrList();
        // As many of the replicas are in it as it has members only if it has no repeat and no stranger.
        return isr.size() <= partition.replicas().length()
                && isr.size()
                        == partition.replicas().stream().filter(isr::contains).count()
                && isr.contains(partition.leader())
                && isr.size() == change.getBrokerEpochsCount()
                && (!change.getRecovering() || (partition.recovering() && isr.size() == 1));
    }

    /**
     * The epochs stop a delayed request from vouching for a broker that has since restarted empty (KIP-903). The leader
     * is a member too, so a fenced one that no sweep has reached yet cannot drop the replicas that are to succeed it.
     */
    private boolean areAllEligible(IsrChange change, Partition partition) {
        for (int i = 0; i < change.getIsrCount(); i++) {
            Broker member = tip.broker(change.getIsr(i));
            long epoch = change.getBrokerEpochs(i);
            if (member == null
                    || !PartitionEdit.canServe(member, partition)
                    || (epoch != ANY_EPOCH && epoch != member.epoch())) {
                return false;
            }
        }
        return true;
    }
}
