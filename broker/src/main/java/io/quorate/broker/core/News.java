package io.quorate.broker.core;

import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.MetadataDelta;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.ConfigResource;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;

/** Where two images may differ for one broker's host. However many batches lie between them, it stays small. */
final class News {
    private static final int MAX_TOPICS = 50_000;

    /** Those that are new, changed or gone. It says nothing once {@link #anyTopic} is set. */
    final Set<UUID> topics = new LinkedHashSet<>();

    boolean anyTopic;
    boolean brokers;

    /** The cluster's configs or this broker's, which topics inherit. */
    boolean sharedConfigs;

    private final int brokerId;

    News(int brokerId) {
        this.brokerId = brokerId;
    }

    static News ofEverything(int brokerId) {
        var news = new News(brokerId);
        news.anyTopic = true;
        return news;
    }

    /** After a restore, nothing that the host was told can be taken to hold. */
    void addEverything() {
        anyTopic = true;
        brokers = true;
        sharedConfigs = true;
    }

    boolean concernsTopics() {
        return anyTopic || !topics.isEmpty();
    }

    boolean mayConcernPartitionsOf(UUID topicId) {
        return anyTopic || brokers || topics.contains(topicId);
    }

    void add(MetadataDelta delta) {
        brokers |= !delta.changedBrokers().isEmpty();
        delta.removedTopics().forEach(topic -> topics.add(topic.id()));
        topics.addAll(delta.changedTopics());
        for (ConfigResource resource : delta.changedConfigs()) {
            Topic topic = resource.getType() == ConfigResource.Type.TOPIC
                    ? delta.after().topic(resource.getName())
                    : null;
            if (topic != null) {
                topics.add(topic.id());
            }
            sharedConfigs |=
                    resource.equals(ConfigResources.CLUSTER) || resource.equals(ConfigResources.broker(brokerId));
        }
        anyTopic |= topics.size() > MAX_TOPICS;
        if (anyTopic) {
            topics.clear();
        }
    }
}
