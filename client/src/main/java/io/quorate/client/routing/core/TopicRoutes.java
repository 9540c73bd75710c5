package io.quorate.client.routing.core;

import io.quorate.client.Route;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicInfo;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What is known of one topic's leaders, and the calls that wait to know more. */
final class TopicRoutes {
    private static final int NO_PARTITION = -1;

    private record Leader(int epoch, @Nullable Route route) {}

    final String name;
    final Set<RoutedCall<?>> waiting = new LinkedHashSet<>();
    long usedAtMs;
    long refreshedAtMs;
    private final List<Leader> leaders = new ArrayList<>();
    private @Nullable UUID id;
    private long offset = -1;
    private int turn;

    /** Keyless calls start at {@code turn}, so that many short-lived clients do not all choose partition 0. */
    TopicRoutes(String name, int turn) {
        this.name = name;
        this.turn = turn;
    }

    /** Takes in an answer from a broker, which may be behind the one that answered before. */
    void update(ClusterMetadata answer, @Nullable TopicInfo topic, Map<Integer, String> addresses) {
        UUID answeredId = topic == null ? null : Uuids.parse(topic.getId());
        if (!Objects.equals(answeredId, id) && answer.getOffset() < offset) {
            return;
        }
        if (!Objects.equals(answeredId, id)) {
            id = answeredId;
            offset = -1;
            leaders.clear();
        }
        offset = Math.max(offset, answer.getOffset());
        if (topic != null && answeredId != null) {
            for (PartitionInfo partition : topic.getPartitionsList()) {
                String address = addresses.get(partition.getLeader());
                learn(partition, address == null ? null : Route.to(answeredId, partition, address));
            }
        }
    }

    private void learn(PartitionInfo partition, @Nullable Route route) {
        var leader = new Leader(partition.getLeaderEpoch(), route);
        if (partition.getIndex() == leaders.size()) {
            leaders.add(leader);
        } else if (leader.epoch() >= leaders.get(partition.getIndex()).epoch()) {
            leaders.set(partition.getIndex(), leader);
        }
    }

    /** After a restore a topic may have fewer partitions than before, under the same id. */
    void forget() {
        id = null;
        offset = -1;
        leaders.clear();
    }

    boolean isAnswered() {
        return offset >= 0;
    }

    /** Where the call's next attempt is to go, or null if that is not known. */
    @Nullable
    Route route(RoutedCall<?> call) {
        int partition = partitionOf(call);
        return exists(partition) ? leaders.get(partition).route() : null;
    }

    /** Why {@link #route} gives null. */
    Failure whyNoRoute(RoutedCall<?> call) {
        int partition = partitionOf(call);
        var failure = Failure.newBuilder().setReason(Reason.UNKNOWN_TOPIC_OR_PARTITION);
        String topic = Refusal.quote(name);
        if (id == null) {
            failure.setMessage("There is no topic %s. Check the name, or create the topic.".formatted(topic));
        } else if (partition >= leaders.size()) {
            failure.setMessage("Topic %s has partitions 0 to %d, and no partition %d."
                    .formatted(topic, leaders.size() - 1, partition));
        } else {
            String problem = partition == NO_PARTITION
                    ? "No partition of %s has a leader.".formatted(topic)
                    : "Partition %d of %s has no leader.".formatted(partition, topic);
            failure.setReason(Reason.LEADER_NOT_AVAILABLE).setMessage(problem + " Start its brokers.");
        }
        return failure.build();
    }

    private int partitionOf(RoutedCall<?> call) {
        if (leaders.isEmpty()) {
            return NO_PARTITION;
        }
        // Only the partition that may have had the call before can recognize the repeat.
        if (call.inDoubt && call.lastRoute != null && call.lastRoute.topicId().equals(id)) {
            return call.lastRoute.partition();
        }
        return call.partitioner == null ? nextWithLeader() : call.partitioner.applyAsInt(leaders.size());
    }

    private int nextWithLeader() {
        for (int tried = 0; tried < leaders.size(); tried++) {
            turn = Math.floorMod(turn + 1, leaders.size());
            if (leaders.get(turn).route() != null) {
                return turn;
            }
        }
        return NO_PARTITION;
    }

    private boolean exists(int partition) {
        return partition >= 0 && partition < leaders.size();
    }
}
