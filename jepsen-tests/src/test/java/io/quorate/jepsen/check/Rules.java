package io.quorate.jepsen.check;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.Write;
import java.util.Map;

/** What the model says of each of the {@link Workload}'s calls. */
final class Rules {
    private Rules() {}

    /** Whether a call, made in that state, could end with that reason. Unspecified stands for success. */
    static boolean allows(Request request, State state, Reason reason) {
        Write write = request.getWrite();
        String name = topicOf(request);
        TopicInfo topic = state.topics().get(name);
        if (write.hasCreateTopic()) {
            int factor = write.getCreateTopic().getReplicationFactor();
            long active = state.brokers().values().stream()
                    .filter(broker -> broker.getState() == BrokerInfo.State.ACTIVE)
                    .count();
            // A fenced broker can be given a replica, unless it was stopped on purpose.
            return topic != null
                    ? reason == Reason.TOPIC_ALREADY_EXISTS
                    : reason == Reason.REASON_UNSPECIFIED
                            ? active > 0 && state.brokers().size() >= factor
                            : reason == Reason.INVALID_REPLICATION_FACTOR && active < factor;
        } else if (!name.isEmpty() && topic == null) {
            return reason == Reason.UNKNOWN_TOPIC_OR_PARTITION;
        } else if (write.getAlterConfigs().hasIfChangedAt()
                && write.getAlterConfigs().getIfChangedAt() != topic.getChangedAt()) {
            return reason == Reason.TOPIC_CHANGED;
        }
        // Where replicas may go is for the controller's own tests.
        return reason == Reason.REASON_UNSPECIFIED
                || (write.hasReassignPartition()
                        && (reason == Reason.NO_REASSIGNMENT_IN_PROGRESS
                                || reason == Reason.INVALID_REPLICA_ASSIGNMENT));
    }

    /** Whether a write that succeeds must change the state. */
    static boolean alwaysChanges(Write write) {
        return !write.getDryRun() && !write.hasReassignPartition() && !write.hasElectLeaders();
    }

    /** Whether the write, and nothing else, leads from the one state to the other. */
    static boolean leads(Request request, State before, State after) {
        Write write = request.getWrite();
        String name = topicOf(request);
        TopicInfo topic = after.topics().get(name);
        boolean done = write.hasDeleteTopic()
                ? topic == null
                : Workload.tagOf(write)
                        .equals((name.isEmpty()
                                        ? after.configs()
                                        : topic == null ? Map.<String, String>of() : topic.getConfigsMap())
                                .get(Workload.TAG));
        boolean sized = !write.hasCreateTopic()
                || (topic != null
                        && topic.getPartitionsCount() == write.getCreateTopic().getPartitions());
        boolean othersStay = before.topics().entrySet().stream()
                .allMatch(other -> other.getKey().equals(name)
                        || other.getValue().equals(after.topics().get(other.getKey())));
        return allows(request, before, Reason.REASON_UNSPECIFIED) && done && sized && othersStay;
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
