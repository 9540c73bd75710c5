package io.quorate.jepsen.check;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Cause;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What the model says of each of the {@link Workload}'s calls. */
final class Rules {
    static final Map<Write.ChangeCase, Cause> UNTAGGED = Map.of(
            Write.ChangeCase.DELETE_TOPIC,
            Cause.TOPIC_DELETED,
            Write.ChangeCase.REASSIGN_PARTITION,
            Cause.PARTITION_REASSIGNED);

    private Rules() {}

    /** Whether a call, made in that state, could end with that reason. Unspecified stands for success. */
    static boolean allows(Request request, State state, Reason reason) {
        Write write = request.getWrite();
        String name = topicOf(request);
        TopicInfo topic = state.topics().get(name);
        if (write.hasCreateTopic()) {
            int factor = write.getCreateTopic().getReplicationFactor();
            long active = state.brokers().values().stream()
                    .filter(broker -> broker.getState() == BrokerInfo.State.ACTIVE && !broker.getCordoned())
                    .count();
            // A fenced broker can be given a replica, unless it was stopped on purpose.
            return topic != null
                    ? reason == Reason.TOPIC_ALREADY_EXISTS
                    : reason == Reason.REASON_UNSPECIFIED
                            ? active > 0 && uncordoned(state).size() >= factor
                            : reason == Reason.INVALID_REPLICATION_FACTOR && active < factor;
        } else if (!name.isEmpty() && topic == null) {
            return reason == Reason.UNKNOWN_TOPIC_OR_PARTITION;
        } else if (write.getAlterConfigs().hasIfChangedAt()
                && write.getAlterConfigs().getIfChangedAt() != topic.getChangedAt()) {
            return reason == Reason.TOPIC_CHANGED;
        }
        return write.hasReassignPartition()
                ? allowsMove(write.getReassignPartition(), state, reason)
                : reason == Reason.REASON_UNSPECIFIED;
    }

    private static Set<Integer> uncordoned(State state) {
        return Maps.filterValues(state.brokers(), broker -> !broker.getCordoned())
                .keySet();
    }

    /** Which cancellations would lose data is for the controller's own tests. */
    private static boolean allowsMove(ReassignPartition move, State state, Reason reason) {
        if (move.getCancel() && !isMoving(partitionOf(move, state))) {
            return reason == Reason.NO_REASSIGNMENT_IN_PROGRESS;
        }
        boolean mayBeRefused = move.getCancel()
                || !uncordoned(state).containsAll(move.getTarget().getBrokersList());
        return reason == Reason.REASON_UNSPECIFIED || (mayBeRefused && reason == Reason.INVALID_REPLICA_ASSIGNMENT);
    }

    /** Whether the state is as the reassignment leaves it, whether or not that had anything to change. */
    static boolean reflects(ReassignPartition move, State state) {
        if (!state.topics().containsKey(move.getTopic())) {
            return false;
        }
        PartitionInfo partition = partitionOf(move, state);
        return move.getCancel()
                ? !isMoving(partition)
                : Sets.difference(Set.copyOf(partition.getReplicasList()), Set.copyOf(partition.getRemovingList()))
                        .equals(Set.copyOf(move.getTarget().getBrokersList()));
    }

    private static PartitionInfo partitionOf(ReassignPartition move, State state) {
        return state.topics().get(move.getTopic()).getPartitions(move.getPartition());
    }

    private static boolean isMoving(PartitionInfo partition) {
        return partition.getAddingCount() + partition.getRemovingCount() > 0;
    }

    /** The cause that is logged for a write that can carry no tag, or null for any other. */
    static Cause untaggedCause(Write write) {
        return write.getDryRun() ? null : UNTAGGED.get(write.getChangeCase());
    }

    /** Whether the topic that the call is about differs between the states. */
    static boolean touches(Request request, State before, State after) {
        String name = topicOf(request);
        return !Objects.equals(before.topics().get(name), after.topics().get(name));
    }

    /** Whether a write that succeeds must change the state. */
    static boolean alwaysChanges(Write write) {
        return !write.getDryRun() && !write.hasReassignPartition() && !write.hasElectLeaders();
    }

    /** Whether the write, and nothing else, leads from the one state to the other. */
    static boolean leads(Request request, State before, State after) {
        String name = topicOf(request);
        boolean othersStay = before.brokers().equals(after.brokers())
                && (name.isEmpty() || before.configs().equals(after.configs()))
                && Maps.filterKeys(before.topics(), other -> !other.equals(name))
                        .equals(Maps.filterKeys(after.topics(), other -> !other.equals(name)));
        return allows(request, before, Reason.REASON_UNSPECIFIED)
                && isDone(request.getWrite(), name, before, after)
                && othersStay;
    }

    private static boolean isDone(Write write, String name, State before, State after) {
        TopicInfo topic = after.topics().get(name);
        if (write.hasDeleteTopic()) {
            return topic == null;
        } else if (!name.isEmpty() && topic == null) {
            return false;
        } else if (write.hasCreateTopic()) {
            CreateTopic asked = write.getCreateTopic();
            return topic.getConfigsMap().equals(asked.getConfigsMap())
                    && topic.getPartitionsCount() == asked.getPartitions()
                    && topic.getPartitionsList().stream()
                            .allMatch(partition ->
                                    Set.copyOf(partition.getReplicasList()).size() == asked.getReplicationFactor());
        }
        var expected = new HashMap<>(configsOf(name, before));
        for (ConfigEdit edit : write.getAlterConfigs().getEditsList()) {
            expected.compute(edit.getKey(), (same, old) -> edit.hasValue() ? edit.getValue() : null);
        }
        return expected.equals(configsOf(name, after));
    }

    private static Map<String, String> configsOf(String topic, State state) {
        return topic.isEmpty() ? state.configs() : state.topics().get(topic).getConfigsMap();
    }

    static long offsetOf(Answer answer) {
        return answer.getConfigs().getOffset()
                + answer.getTopicDescriptions().getOffset()
                + answer.getClusterMetadata().getOffset();
    }

    static boolean answers(Read read, State state, Answer answer) {
        return switch (read.getQueryCase()) {
            case DESCRIBE_CONFIGS -> answer.getConfigs().getConfigsMap().equals(state.configs());
            case DESCRIBE_TOPICS ->
                answer.getTopicDescriptions()
                        .getTopicsList()
                        .equals(Lists.transform(read.getDescribeTopics().getNamesList(), state.topics()::get));
            default -> answer.getClusterMetadata().equals(state.metadata());
        };
    }

    /** Empty if the call is about no one topic. */
    private static String topicOf(Request request) {
        Write write = request.getWrite();
        return switch (write.getChangeCase()) {
            case CREATE_TOPIC -> write.getCreateTopic().getName();
            case DELETE_TOPIC -> write.getDeleteTopic().getName();
            case ALTER_CONFIGS -> write.getAlterConfigs().getResource().getName();
            case REASSIGN_PARTITION -> write.getReassignPartition().getTopic();
            default -> Iterables.getFirst(request.getRead().getDescribeTopics().getNamesList(), "");
        };
    }
}
