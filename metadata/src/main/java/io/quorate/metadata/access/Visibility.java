package io.quorate.metadata.access;

import com.google.common.collect.Iterators;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Acl.Operation;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.PartitionList;
import io.quorate.proto.api.Principal;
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

    private Answer filter(Answer part) {
        Answer.Builder shown = part.toBuilder();
        switch (part.getAnswerCase()) {
            case TOPIC_LIST ->
                shown.getTopicListBuilder()
                        .clearTopics()
                        .addAllTopics(described(part.getTopicList().getTopicsList(), TopicList.Item::getName));
            case PARTITION_LIST ->
                shown.getPartitionListBuilder()
                        .clearPartitions()
                        .addAllPartitions(
                                described(part.getPartitionList().getPartitionsList(), PartitionList.Item::getTopic));
            case TOPIC_DESCRIPTIONS ->
                shown.getTopicDescriptionsBuilder()
                        .clearTopics()
                        .addAllTopics(filterTopics(part.getTopicDescriptions().getTopicsList()));
            case CLUSTER_METADATA -> {
                shown.getClusterMetadataBuilder()
                        .clearTopics()
                        .addAllTopics(filterTopics(part.getClusterMetadata().getTopicsList()));
                if (!seesBrokers()) {
                    shown.getClusterMetadataBuilder().clearBrokers();
                }
            }
            case BROKER_LIST, CONFIGS, QUORUM_STATUS, ACL_LIST, BACKUP, ANSWER_NOT_SET -> {}
        }
        return shown.build();
    }

    /** The change as the caller may see it, or null. */
    public @Nullable Change filter(Change change) {
        if (rights.seesEverything()) {
            return change;
        }
        boolean shown = switch (change.getValueCase()) {
            case TOPIC_INFO, PARTITION -> rights.onTopic(Operation.DESCRIBE, change.getTopic());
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
        return topic.getConfigsCount() == 0 || rights.onTopic(Operation.DESCRIBE_CONFIGS, name)
                ? topic
                : topic.toBuilder().clearConfigs().build();
    }

    private <T> List<T> described(List<T> items, Function<T, String> topicOf) {
        return items.stream()
                .filter(item -> rights.onTopic(Operation.DESCRIBE, topicOf.apply(item)))
                .toList();
    }
}
