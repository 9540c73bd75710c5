package io.quorate.metadata.access;

import com.google.common.collect.Iterators;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Acl.Operation;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.Move;
import io.quorate.proto.api.PartitionList;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.TopicFactor;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.TopicList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes out of answers and changes what their caller may not describe. */
public final class Visibility {
    private final Rights rights;

    public Visibility(Principal caller, MetadataImage image) {
        this.rights = new Rights(caller, image.acls());
    }

    /** The parts of an answer to a read that {@link Permissions} has let through. */
    public Iterator<Answer> filter(Iterator<Answer> parts) {
        return rights.seesEverything() ? parts : Iterators.transform(parts, this::filter);
    }

    /** The switch names every case, so a new kind of answer does not compile until it has a rule. */
    private Answer filter(Answer part) {
        Answer.Builder shown = part.toBuilder();
        return switch (part.getAnswerCase()) {
            case TOPIC_LIST -> {
                shown.getTopicListBuilder()
                        .clearTopics()
                        .addAllTopics(described(part.getTopicList().getTopicsList(), TopicList.Item::getName));
                yield shown.build();
            }
            case PARTITION_LIST -> {
                shown.getPartitionListBuilder()
                        .clearPartitions()
                        .addAllPartitions(
                                described(part.getPartitionList().getPartitionsList(), PartitionList.Item::getTopic));
                yield shown.build();
            }
            case TOPIC_DESCRIPTIONS -> {
                shown.getTopicDescriptionsBuilder()
                        .clearTopics()
                        .addAllTopics(filterTopics(part.getTopicDescriptions().getTopicsList()));
                yield shown.build();
            }
            case CLUSTER_METADATA ->
                shown.setClusterMetadata(filter(part.getClusterMetadata())).build();
            case PLAN_PREVIEW -> {
                shown.getPlanPreviewBuilder()
                        .clearMoves()
                        .addAllMoves(described(part.getPlanPreview().getMovesList(), Move::getTopic));
                yield shown.build();
            }
            case PLAN_STATUS ->
                shown.setPlanStatus(filter(part.getPlanStatus())).build();
            // The first two were made for this caller.
            case STOP_VERDICT, PAST_CHANGES, BROKER_LIST, CONFIGS, QUORUM_STATUS, ACL_LIST, BACKUP, ANSWER_NOT_SET ->
                part;
        };
    }

    public ClusterMetadata filter(ClusterMetadata metadata) {
        if (rights.seesEverything()) {
            return metadata;
        }
        var shown = metadata.toBuilder().clearTopics().addAllTopics(filterTopics(metadata.getTopicsList()));
        return (seesBrokers() ? shown : shown.clearBrokers()).build();
    }

    public PlanStatus filter(PlanStatus status) {
        var shown = status.toBuilder().clearMoves().addAllMoves(described(status.getMovesList(), Move::getTopic));
        shown.getPlanBuilder()
                .getGoalBuilder()
                .clearFactors()
                .addAllFactors(described(status.getPlan().getGoal().getFactorsList(), TopicFactor::getTopic));
        return shown.build();
    }

    public boolean shows(String topic) {
        return rights.seesEverything() || rights.onTopic(Operation.DESCRIBE, topic);
    }

    public boolean showsConfigsOf(String topic) {
        return rights.seesEverything() || rights.onTopic(Operation.DESCRIBE_CONFIGS, topic);
    }

    /** The change as the caller may see it, or null. */
    public @Nullable Change filter(Change change) {
        if (rights.seesEverything()) {
            return change;
        }
        boolean shown = switch (change.getValueCase()) {
            case TOPIC_INFO, PARTITION -> shows(change.getTopic());
            case CONFIG ->
                rights.onConfigs(Operation.DESCRIBE_CONFIGS, change.getConfig().getResource());
            case BROKER -> seesBrokers();
            case ACL -> rights.onCluster(Operation.DESCRIBE);
            case VALUE_NOT_SET -> false;
        };
        if (!shown) {
            return null;
        }
        return change.hasTopicInfo()
                ? change.toBuilder()
                        .setTopicInfo(withVisibleConfigs(change.getTopic(), change.getTopicInfo()))
                        .build()
                : change;
    }

    /** Whoever is allowed anything needs the brokers' addresses to get to a partition. */
    private boolean seesBrokers() {
        return rights.acls().allowsAnything(rights.principal().getName());
    }

    private List<TopicInfo> filterTopics(List<TopicInfo> topics) {
        return described(topics, TopicInfo::getName).stream()
                .map(topic -> withVisibleConfigs(topic.getName(), topic))
                .toList();
    }

    private TopicInfo withVisibleConfigs(String name, TopicInfo topic) {
        return showsConfigsOf(name)
                ? topic
                : topic.toBuilder().clearConfigs().setConfigsHidden(true).build();
    }

    private <T> List<T> described(List<T> items, Function<T, String> topicOf) {
        return items.stream().filter(item -> shows(topicOf.apply(item))).toList();
    }
}
