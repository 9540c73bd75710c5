package io.quorate.kafka.log;

import com.google.common.collect.Lists;
import io.quorate.kafka.node.Ids;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import java.util.List;
import org.apache.kafka.common.metadata.PartitionChangeRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.metadata.LeaderRecoveryState;
import org.apache.kafka.server.common.ApiMessageAndVersion;

/** Kafka's records of partitions. */
final class PartitionRecords {
    private static final int VERSION = 2;

    private PartitionRecords() {}

    static ApiMessageAndVersion added(io.quorate.proto.log.PartitionRecord partition) {
        return KafkaRecords.of(
                new PartitionRecord()
                        .setTopicId(Ids.toKafka(partition.getTopicId()))
                        .setPartitionId(partition.getPartition())
                        .setReplicas(partition.getReplicasList())
                        .setIsr(partition.getIsrList())
                        .setLeader(partition.getLeader())
                        .setLeaderEpoch(partition.getLeaderEpoch())
                        .setPartitionEpoch(partition.getPartitionEpoch())
                        .setDirectories(Ids.toKafka(partition.getDirectoriesList())),
                VERSION);
    }

    static ApiMessageAndVersion whole(Topic topic, int index) {
        Partition partition = topic.partition(index);
        return KafkaRecords.of(
                new PartitionRecord()
                        .setTopicId(Ids.toKafka(topic.id()))
                        .setPartitionId(index)
                        .setReplicas(partition.replicas().asList())
                        .setIsr(partition.isr().asList())
                        .setAddingReplicas(partition.adding().asList())
                        .setRemovingReplicas(partition.removing().asList())
                        .setEligibleLeaderReplicas(partition.eligible().asList())
                        .setLastKnownElr(listOf(partition.lastLeader()))
                        .setLeader(partition.leader())
                        .setLeaderRecoveryState(recoveryState(partition.recovering()))
                        .setLeaderEpoch(partition.leaderEpoch())
                        .setPartitionEpoch(partition.partitionEpoch())
                        .setDirectories(Lists.transform(partition.directories(), Ids::toKafka)),
                VERSION);
    }

    static ApiMessageAndVersion change(io.quorate.proto.log.PartitionChangeRecord change) {
        var record = new PartitionChangeRecord()
                .setTopicId(Ids.toKafka(change.getTopicId()))
                .setPartitionId(change.getPartition())
                .setIsr(change.hasIsr() ? change.getIsr().getIdsList() : null)
                .setReplicas(change.hasReplicas() ? change.getReplicas().getIdsList() : null)
                .setAddingReplicas(change.hasAdding() ? change.getAdding().getIdsList() : null)
                .setRemovingReplicas(change.hasRemoving() ? change.getRemoving().getIdsList() : null)
                .setEligibleLeaderReplicas(
                        change.hasEligible() ? change.getEligible().getIdsList() : null)
                .setLastKnownElr(change.hasLastLeader() ? listOf(change.getLastLeader()) : null)
                .setDirectories(
                        change.hasDirectories()
                                ? Ids.toKafka(change.getDirectories().getIdsList())
                                : null);
        if (change.hasLeader()) {
            record.setLeader(change.getLeader());
        }
        if (change.hasRecovering()) {
            record.setLeaderRecoveryState(recoveryState(change.getRecovering()));
        }
        return KafkaRecords.of(record, VERSION);
    }

    private static List<Integer> listOf(int leader) {
        return leader == Partition.NO_LEADER ? List.of() : List.of(leader);
    }

    private static byte recoveryState(boolean recovering) {
        return (recovering ? LeaderRecoveryState.RECOVERING : LeaderRecoveryState.RECOVERED).value();
    }
}
