package io.quorate.proto;

import com.google.protobuf.TextFormat;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.TopicResult;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a request for many topics as one write each, a bounded share at a time, so that every write is answered soon
 * after it is sent and other callers' writes get their turn. Used on one thread.
 */
public final class TopicFanOut {
    public static final int MAX_PARTITIONS = 1_000_000;

    private static final int TOPICS_IN_FLIGHT = 1024;
    private static final int PARTITIONS_IN_FLIGHT = 20_000;
    private static final Reply NOT_TRIED = Reply.newBuilder()
            .setFailure(Failure.newBuilder()
                    .setReason(Reason.QUORUM_UNAVAILABLE)
                    .setMessage("Not tried, as the quorum was lost over an earlier topic."))
            .build();

    /** Starts the write for the topic at that position. Its reply may come at once or later. */
    public interface Sender {
        void send(int position, CreateTopic topic, Consumer<Reply> onReply);
    }

    private final List<CreateTopic> topics;
    private final Sender sender;
    private final ObjIntConsumer<TopicResult> onResult;
    private int next;

    /** The topics that are left would each wait out the timeout in their turn. */
    private boolean quorumLost;

    private int topicsInFlight;
    private long partitionsInFlight;

    /** Hands each topic's result, with its position, to {@code onResult}. */
    public TopicFanOut(List<CreateTopic> topics, Sender sender, ObjIntConsumer<TopicResult> onResult) {
        this.topics = topics;
        this.sender = sender;
        this.onResult = onResult;
    }

    /** Why the request as a whole is refused, or null. */
    public static @Nullable Failure check(List<CreateTopic> topics) {
        long partitions = topics.stream().mapToLong(TopicFanOut::partitionsOf).sum();
        if (partitions > MAX_PARTITIONS) {
            return Failure.newBuilder()
                    .setReason(Reason.POLICY_VIOLATION)
                    .setMessage("The request has %d partitions, and the limit is %d. Split it up."
                            .formatted(partitions, MAX_PARTITIONS))
                    .build();
        }
        var names = new HashSet<String>();
        return topics.stream()
                .filter(topic -> !names.add(topic.getName()))
                .findFirst()
                .map(twice -> Failure.newBuilder()
                        .setReason(Reason.INVALID_REQUEST)
                        .setMessage("The request names the topic '%.80s' twice. Name each once."
                                .formatted(TextFormat.escapeBytes(twice.getNameBytes())))
                        .build())
                .orElse(null);
    }

    /** Starts as many writes as there is room for. To be called at first, and again after results. */
    public void advance() {
        while (next < topics.size() && topicsInFlight < TOPICS_IN_FLIGHT && partitionsInFlight < PARTITIONS_IN_FLIGHT) {
            int position = next++;
            CreateTopic topic = topics.get(position);
            topicsInFlight++;
            partitionsInFlight += partitionsOf(topic);
            Sender via = quorumLost ? (unsent, untried, onReply) -> onReply.accept(NOT_TRIED) : sender;
            via.send(position, topic, reply -> {
                Reason reason = reply.getFailure().getReason();
                quorumLost |= reason == Reason.QUORUM_UNAVAILABLE || reason == Reason.OUTCOME_UNKNOWN;
                topicsInFlight--;
                partitionsInFlight -= partitionsOf(topic);
                var result = TopicResult.newBuilder().setName(topic.getName());
                onResult.accept(
                        (reply.hasFailure()
                                        ? result.setFailure(reply.getFailure())
                                        : result.setResult(reply.getResult()))
                                .build(),
                        position);
            });
        }
    }

    public boolean isDone() {
        return next == topics.size() && topicsInFlight == 0;
    }

    private static int partitionsOf(CreateTopic topic) {
        return Math.max(1, Math.max(topic.getPartitions(), topic.getAssignmentsCount()));
    }
}
