package io.quorate.controller;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionRecord;
import java.util.List;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;

/** The partitions that one write adds to a topic: {@code count} of them, after the {@code existing} ones. */
record NewPartitions(int existing, int count, int factor) {
    /** Logs them on the given brokers or, with none given, where {@link Placement} puts them. */
    void add(MetadataImage tip, UUID topicId, List<Replicas> assignments, RandomGenerator random, Records records) {
        Limits.require(
                "The topic would have",
                (long) existing + count,
                "partitions",
                Limits.MAX_PARTITIONS_PER_TOPIC,
                "Ask for fewer.");
        Placement placement = assignments.isEmpty() ? new Placement(tip, count, factor, random) : null;
        requireRoom(tip);
        Uuid wireId = Uuids.toProto(topicId);
        IntPredicate isActive = Iterables.all(tip.brokers(), Broker::active)
                ? id -> true
                : id -> verifyNotNull(tip.broker(id)).active();
        for (int i = 0; i < count; i++) {
            ImmutableIntArray replicas = placement != null ? placement.next() : assigned(tip, assignments.get(i));
            records.add(MetadataRecord.newBuilder()
                    .setPartition(recordFor(replicas, isActive)
                            .addAllDirectories(Directories.initial(tip, replicas))
                            .setTopicId(wireId)
                            .setPartition(existing + i)));
        }
    }

    private void requireRoom(MetadataImage tip) {
        Assignments.requireFewEnough(factor);
        Limits.require(
                "The topic would have",
                (long) (existing + count) * factor,
                "replicas",
                Limits.MAX_REPLICAS_PER_TOPIC,
                "Ask for fewer partitions or a lower replication factor.");
        Limits.require(
                "The cluster would have",
                (long) tip.partitionCount() + count,
                "partitions",
                Limits.MAX_PARTITIONS_IN_CLUSTER,
                "Delete other topics first.");
    }

    private ImmutableIntArray assigned(MetadataImage tip, Replicas list) {
        ImmutableIntArray replicas = Assignments.read(tip, list, BrokerLists.NONE);
        if (replicas.length() != factor) {
            throw Assignments.invalid("A partition is given " + replicas.length()
                    + " brokers, where the topic's others have " + factor + ". Give each the same number.");
        }
        return replicas;
    }

    /** Nothing has been written to it yet, so every active replica is in sync. */
    private static PartitionRecord.Builder recordFor(ImmutableIntArray replicas, IntPredicate isActive) {
        PartitionRecord.Builder partition = PartitionRecord.newBuilder();
        replicas.forEach(id -> {
            partition.addReplicas(id);
            if (isActive.test(id)) {
                partition.addIsr(id);
            }
        });
        if (partition.getIsrCount() == 0) {
            throw Assignments.invalid("None of a partition's brokers, from broker " + replicas.get(0)
                    + " on, is active to lead it. Start one, or name another.");
        }
        return partition.setLeader(partition.getIsr(0));
    }
}
