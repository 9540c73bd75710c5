package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.quorate.client.QuorateException;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TopicList;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ConfigRecord;
import io.quorate.proto.log.MetadataRecord;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Holds every call's outcome against the committed log: what was acknowledged is there once, what was refused is not
 * there, and every answer was true at some instant during its call.
 */
final class CallChecker {
    /** Each config change and topic creation sets this key to a value of its own, by which the log is searched. */
    static final String TAG = "app.tag";

    private final CommittedLog log;
    private final ToLongFunction<Broker> cacheOffset;
    private final Set<String> withoutEffect = new HashSet<>();
    private final Map<Reason, Integer> outcomes = new EnumMap<>(Reason.class);
    private int possibleDeletions;

    CallChecker(CommittedLog log, ToLongFunction<Broker> cacheOffset) {
        this.log = log;
        this.cacheOffset = cacheOffset;
    }

    int count(Reason outcome) {
        return outcomes.getOrDefault(outcome, 0);
    }

    /** Notes that a call begins, and returns the check for its outcome. */
    Consumer<Reply> begin(Request request, String tag) {
        long committedBefore = log.lastOffset();
        boolean deletes = request.getWrite().hasDeleteTopic();
        possibleDeletions += deletes ? 1 : 0;
        return reply -> {
            Reason reason = reply.getFailure().getReason();
            outcomes.merge(reason, 1, Integer::sum);
            if (reply.hasAnswer()) {
                checkRead(request.getRead(), reply.getAnswer().getTopicList(), committedBefore);
            } else if (reply.hasResult() && request.hasAwaitBrokers()) {
                checkAwaited(request.getAwaitBrokers().getOffset(), committedBefore);
            } else if (request.getWrite().getDryRun()) {
                withoutEffect.add(tag);
            } else if (reply.hasResult() && request.hasWrite()) {
                checkWritten(request.getWrite(), tag, reply.getResult().getOffset(), committedBefore);
            } else if (reply.hasFailure()
                    && new QuorateException(reply.getFailure()).kind() != QuorateException.Kind.OUTCOME_UNKNOWN) {
                withoutEffect.add(tag);
                possibleDeletions -= deletes ? 1 : 0;
                checkRefusal(request.getWrite(), reason, committedBefore);
            }
        };
    }

    private void checkRead(Read read, TopicList answer, long committedBefore) {
        long oldestAllowed = read.getStale() ? 0 : read.hasAtLeast() ? read.getAtLeast() : committedBefore;
        assertThat(answer.getOffset()).as("the freshness of %s", read).isGreaterThanOrEqualTo(oldestAllowed);
        assertThat(answer.getTopicsList().stream().map(TopicList.Item::getName))
                .containsExactlyInAnyOrderElementsOf(
                        Iterables.transform(log.imageAt(answer.getOffset()).topics(), Topic::name));
    }

    private void checkWritten(Write write, String tag, long offset, long committedBefore) {
        if (write.hasReassignPartition() || write.hasElectLeaders()) {
            // These may find nothing to change.
            assertThat(offset).isBetween(committedBefore, log.lastOffset());
            return;
        }
        assertThat(offset)
                .as("the offset of %s", write)
                .isGreaterThan(committedBefore)
                .isLessThanOrEqualTo(log.lastOffset());
        Batch batch = log.batches().get(offset);
        if (write.hasDeleteTopic()) {
            String name = write.getDeleteTopic().getName();
            assertThat(log.imageAt(batch.getBaseOffset() - 1).topic(name)).isNotNull();
            assertThat(log.imageAt(offset).topic(name)).isNull();
        } else {
            assertThat(tagsIn(batch)).containsExactly(tag);
        }
    }

    private void checkAwaited(long offset, long committedBefore) {
        verify(
                log.imagesFrom(committedBefore).stream()
                        .anyMatch(image -> image.brokers().stream()
                                .allMatch(broker -> broker.fenced() || cacheOffset.applyAsLong(broker) >= offset)),
                "a live broker had not applied offset %s",
                offset);
    }

    private void checkRefusal(Write write, Reason reason, long committedBefore) {
        Predicate<MetadataImage> justified = switch (reason) {
            case TOPIC_ALREADY_EXISTS ->
                image -> image.topic(write.getCreateTopic().getName()) != null;
            case UNKNOWN_TOPIC_OR_PARTITION ->
                image -> image.topic(write.getDeleteTopic().getName()
                                + write.getReassignPartition().getTopic())
                        == null;
            case INVALID_REPLICATION_FACTOR ->
                image -> image.brokers().stream().filter(Broker::active).count()
                        < write.getCreateTopic().getReplicationFactor();
            case QUORUM_UNAVAILABLE, TRANSFER_FAILED, WAIT_TIMED_OUT -> image -> true;
            case NO_REASSIGNMENT_IN_PROGRESS, INVALID_REPLICA_ASSIGNMENT ->
                image -> image.topic(write.getReassignPartition().getTopic()) != null;
            default -> image -> false;
        };
        verify(log.imagesFrom(committedBefore).stream().anyMatch(justified), "%s was never true of %s", reason, write);
    }

    /** To be called at the end, as a write can take effect long after its caller has moved on. */
    void checkLog() {
        List<String> tags =
                log.batches().values().stream().flatMap(CallChecker::tagsIn).toList();
        assertThat(tags).as("writes that took effect").doesNotHaveDuplicates().noneMatch(withoutEffect::contains);
        assertThat(records(log.batches().values().stream())
                        .filter(MetadataRecord::hasRemoveTopic)
                        .count())
                .as("deletions")
                .isLessThanOrEqualTo(possibleDeletions);
    }

    private static Stream<String> tagsIn(Batch batch) {
        return records(Stream.of(batch))
                .map(MetadataRecord::getConfig)
                .filter(config -> config.getKey().equals(TAG))
                .map(ConfigRecord::getValue);
    }

    private static Stream<MetadataRecord> records(Stream<Batch> batches) {
        return batches.flatMap(batch -> batch.getRecordsList().stream());
    }
}
