package io.quorate.metadata;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.primitives.Ints;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.PastChange;
import io.quorate.proto.api.Reason;
import io.quorate.proto.log.Batch;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the log into one subject's history: who changed what, when, from what, to what, and why. */
public final class Chronicle {
    private final ListHistory query;
    private final Function<Change, @Nullable Change> visible;
    private final Excerpt excerpt;
    private final Causes causes = new Causes();

    /** Starts after that image. {@code visible} gives a change as the caller may see it, if at all. */
    public Chronicle(MetadataImage base, ListHistory query, Function<Change, @Nullable Change> visible) {
        this.query = query;
        this.visible = visible;
        excerpt = new Excerpt(base, Set.of(subjectOf(query)));
    }

    private static ConfigResource subjectOf(ListHistory query) {
        String name = query.getSubject().getName();
        Integer id = Ints.tryParse(name);
        ConfigResource subject = switch (query.getSubject().getType()) {
            case TOPIC -> name.isEmpty() ? null : ConfigResources.topic(name);
            case BROKER -> id == null ? null : ConfigResources.broker(id);
            case CLUSTER -> name.isEmpty() ? ConfigResources.CLUSTER : null;
            default -> null;
        };
        if (subject == null) {
            throw new Refusal(
                    Reason.INVALID_REQUEST,
                    "That has no history. Give a topic's name, a broker's id, or the cluster with no name.");
        }
        return subject;
    }

    /** Takes the log's next batch, unless it ends after that offset. */
    public void read(CommittedBatch committed, long throughOffset, Consumer<PastChange> out) {
        causes.note(committed.getBatch());
        Excerpt.Step step = excerpt.replay(committed, throughOffset);
        if (step == null || (query.hasAfterOffset() && step.after().offset() <= query.getAfterOffset())) {
            return;
        }
        for (Change change : Changes.of(step.before(), step.batch(), step.after())) {
            boolean wanted = !query.hasPartition()
                    || !change.hasPartition()
                    || change.getPartition().getIndex() == query.getPartition();
            Change shown = wanted ? visible.apply(change) : null;
            if (shown != null) {
                out.accept(entryFor(shown, step));
            }
        }
    }

    private PastChange entryFor(Change change, Excerpt.Step step) {
        Batch batch = step.batch();
        var entry = PastChange.newBuilder()
                .setOffset(change.getOffset())
                .setTime(Instant.ofEpochMilli(batch.getTimestampMs()).toString())
                .setPrincipal(batch.getAuthor())
                .setType(change.getType().name());
        Change.Builder former = formerly(change, step.before());
        if (former != null) {
            entry.setBefore(valueOf(verifyNotNull(visible.apply(former.build()))));
        }
        switch (change.getType()) {
            case TOPIC_DELETED, BROKER_UNREGISTERED, ACL_REMOVED -> {}
            default -> entry.setAfter(valueOf(change));
        }
        return entry.setWhy(causes.explain(batch.getCause(), entry.getBefore(), entry.getAfter()))
                .build();
    }

    /** The change with its value from before, or null if it had none. */
    private static Change.@Nullable Builder formerly(Change change, MetadataImage before) {
        Topic topic = before.topic(change.getTopic());
        Broker broker = before.broker(change.getBroker().getId());
        return switch (change.getType()) {
            case TOPIC_CREATED, PARTITIONS_ADDED, ACL_ADDED -> null;
            case TOPIC_DELETED -> TopicChanges.created(verifyNotNull(topic)).next();
            case TOPIC_PROTECTED, TOPIC_UNPROTECTED ->
                change.toBuilder().setTopicInfo(Infos.headingOf(verifyNotNull(topic)));
            case PARTITION_CHANGED -> {
                int index = change.getPartition().getIndex();
                yield change.toBuilder()
                        .setPartition(Infos.of(index, verifyNotNull(topic).partition(index)));
            }
            case CONFIG_CHANGED -> {
                ConfigResource resource = change.getConfig().getResource();
                Map<String, String> configs = switch (resource.getType()) {
                    case TOPIC -> topic == null ? Map.of() : topic.configs();
                    case BROKER -> before.brokerConfigs(Integer.parseInt(resource.getName()));
                    default -> before.clusterConfigs();
                };
                yield Infos.configChange(
                        resource,
                        change.getConfig().getKey(),
                        configs.get(change.getConfig().getKey()));
            }
            case ACL_REMOVED -> change.toBuilder();
            default -> broker == null ? null : change.toBuilder().setBroker(Infos.of(broker));
        };
    }

    private static PastChange.Value.Builder valueOf(Change change) {
        var value = PastChange.Value.newBuilder();
        return switch (change.getValueCase()) {
            case TOPIC_INFO -> value.setTopic(change.getTopicInfo());
            case PARTITION -> value.setPartition(change.getPartition());
            case CONFIG -> value.setConfig(change.getConfig());
            case BROKER -> value.setBroker(change.getBroker());
            case ACL -> value.setAcl(change.getAcl());
            case VALUE_NOT_SET -> value;
        };
    }
}
