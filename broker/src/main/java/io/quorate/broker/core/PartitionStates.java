package io.quorate.broker.core;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.broker.host.PartitionId;
import io.quorate.broker.host.PartitionState;
import io.quorate.broker.host.Replica;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.TopicRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts one image's partitions in the host's terms. Their states share all that they can. */
final class PartitionStates {
    private final MetadataImage image;
    private final int brokerId;
    private final boolean registered;
    private final Map<Integer, Replica> replicas = new HashMap<>();
    private final Map<ImmutableIntArray, List<Replica>> replicaLists = new HashMap<>();

    /** Unless {@code registered}, whatever the image says of this broker's id is said of another process. */
    PartitionStates(MetadataImage image, int brokerId, boolean registered) {
        this.image = image;
        this.brokerId = brokerId;
        this.registered = registered;
    }

    TopicRules rulesOf(Topic topic) {
        return TopicRules.of(image, topic);
    }

    PartitionState of(Topic topic, int index, TopicRules rules) {
        Partition partition = topic.partition(index);
        boolean leaderless =
                partition.leader() == Partition.NO_LEADER || (partition.leader() == brokerId && !registered);
        return new PartitionState(
                new PartitionId(topic.id(), index),
                topic.name(),
                replica(brokerId),
                leaderless ? Optional.empty() : Optional.of(replica(partition.leader())),
                partition.leaderEpoch(),
                partition.partitionEpoch(),
                replicaLists.computeIfAbsent(
                        partition.replicas(),
                        ids -> ids.asList().stream().map(this::replica).toList()),
                partition.isr().asList(),
                rules.minInSync(partition.replicas()),
                partition.recovering());
    }

    private Replica replica(int id) {
        return replicas.computeIfAbsent(id, absent -> {
            Broker broker = id == brokerId && !registered ? null : image.broker(id);
            return broker == null
                    ? new Replica(id, "", -1, false)
                    : new Replica(id, broker.address(), broker.epoch(), broker.active());
        });
    }
}
