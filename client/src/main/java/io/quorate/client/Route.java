package io.quorate.client;

import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicInfo;

/** Where a key lives: its partition, and the id and address of the broker that leads it. */
public record Route(int partition, int leader, String address) {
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
                .map(broker -> new Route(partition.getIndex(), broker.getId(), broker.getAddress()))
                .orElseThrow(() -> new QuorateException(
                        Reason.LEADER_NOT_AVAILABLE,
                        "Partition %d of '%s' has no leader. Start one of the brokers %s."
                                .formatted(partition.getIndex(), topic, partition.getIsrList())));
    }
}
