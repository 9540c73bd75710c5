package io.quorate.client;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.metadata.Uuids;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicInfo;
import java.util.List;
import java.util.UUID;

/**
 * The way to a partition.
 *
 * @param topicId tells the topic from an earlier or later one of the same name
 * @param leader the id of the broker that leads the partition
 * @param address the leader's, as {@code HOST:PORT}
 */
public record Route(UUID topicId, int partition, int leader, int leaderEpoch, String address) {
    /**
     * Looks the key up in metadata from a broker or a controller.
     *
     * @throws QuorateException if the metadata lacks the topic, or the partition has no leader
     */
    public static Route of(ClusterMetadata metadata, String topic, byte[] key) {
        TopicInfo info = metadata.getTopicsList().stream()
                .filter(candidate -> candidate.getName().equals(topic))
                .findAny()
                .orElseThrow(() -> new QuorateException(
                        Reason.UNKNOWN_TOPIC_OR_PARTITION,
                        "The metadata does not hold that topic. Ask for it by name."));
        PartitionInfo partition = info.getPartitions(Partitioner.partition(key, info.getPartitionsCount()));
        return metadata.getBrokersList().stream()
                .filter(broker -> broker.getId() == partition.getLeader())
                .findAny()
                .map(broker -> to(verifyNotNull(Uuids.parse(info.getId())), partition, broker.getAddress()))
                .orElseThrow(() -> new QuorateException(
                        Reason.LEADER_NOT_AVAILABLE,
                        "Partition %d of '%s' has no leader. Start one of the brokers %s."
                                .formatted(partition.getIndex(), topic, candidates(partition))));
    }

    private static List<Integer> candidates(PartitionInfo partition) {
        if (partition.getIsrCount() > 0) {
            return partition.getIsrList();
        }
        return partition.getEligibleCount() > 0 ? partition.getEligibleList() : partition.getReplicasList();
    }

    /** The way to a partition whose leader is at that address. */
    public static Route to(UUID topicId, PartitionInfo partition, String address) {
        return new Route(topicId, partition.getIndex(), partition.getLeader(), partition.getLeaderEpoch(), address);
    }
}
