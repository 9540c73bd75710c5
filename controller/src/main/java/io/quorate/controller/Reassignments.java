package io.quorate.controller;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.PartitionReassigned;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;

/** Starts, replaces and cancels moves of a partition's replicas. {@link PartitionEdit} completes them. */
final class Reassignments {
    private Reassignments() {}

    static Decision decide(MetadataImage tip, ReassignPartition request) {
        Topic topic = Lookups.topic(tip, request.getTopic());
        int index = request.getPartition();
        Partition partition = Lookups.partition(topic, index);
        Records records = new Records();
        PartitionChanges changes = new PartitionChanges(tip, records);
        PartitionEdit edit = changes.edit(topic, index);
        Partition next = request.getCancel() ? cancel(partition, edit) : move(tip, request, partition, edit);
        changes.log(topic, index, next);
        PartitionReassigned.Builder result = PartitionReassigned.newBuilder()
                .addAllReplicas(next.replicas().asList())
                .addAllAdding(next.adding().asList())
                .addAllRemoving(next.removing().asList());
        return records.decision(
                Cause.PARTITION_REASSIGNED,
                WriteResult.newBuilder().setPartitionReassigned(result).build());
    }

    private static Partition move(
            MetadataImage tip, ReassignPartition request, Partition partition, PartitionEdit edit) {
        if (!request.hasTarget()) {
            throw new Refusal(Reason.INVALID_REQUEST, "The reassignment has no target. Give its brokers, or cancel.");
        }
        ImmutableIntArray target = Assignments.read(tip, request.getTarget(), partition.replicas());
        if (request.getKeepReplicationFactor() && target.length() != partition.replicationFactor()) {
            throw new Refusal(
                    Reason.INVALID_REPLICATION_FACTOR,
                    "The target has " + target.length() + " brokers, but the replication factor is "
                            + partition.replicationFactor() + ". Name as many, or allow it to change.");
        }
        Partition next = edit.movingTo(target).settle();
        Assignments.requireFewEnough(next.replicas().length());
        return next;
    }

    private static Partition cancel(Partition partition, PartitionEdit edit) {
        if (!partition.moving()) {
            throw new Refusal(
                    Reason.NO_REASSIGNMENT_IN_PROGRESS,
                    "The partition is not being reassigned. List the moving partitions to see which are.");
        }
        if (edit.cancelWouldLoseData()) {
            throw new Refusal(
                    Reason.INVALID_REPLICA_ASSIGNMENT,
                    "Only the replicas being added hold all of the partition's data. Wait for an old replica to catch up, "
                            + "or set " + TopicKeys.UNCLEAN_ELECTION + " to accept the loss.");
        }
        return edit.cancellingMove().settle();
    }
}
