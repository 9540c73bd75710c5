package io.quorate.metadata;

import com.google.common.collect.Iterators;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.TopicInfo;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Tells of a new topic, or of a topic's new partitions, in changes of at most 1 MiB. */
final class TopicChanges extends TopicsPart<List<Change.Builder>> {
    private final boolean createsTopic;
    private final List<Change.Builder> changes = new ArrayList<>();
    private TopicInfo.Builder info = TopicInfo.newBuilder();

    private TopicChanges(boolean createsTopic) {
        this.createsTopic = createsTopic;
    }

    static Iterator<Change.Builder> created(Topic topic) {
        return split(true, topicItems(List.of(topic)));
    }

    static Iterator<Change.Builder> grown(Topic topic, int firstNewIndex) {
        return split(false, partitionItems(topic, firstNewIndex));
    }

    private static Iterator<Change.Builder> split(boolean isNew, Iterable<Consumer<TopicChanges>> content) {
        Iterator<List<Change.Builder>> parts = Part.pack(index -> new TopicChanges(isNew && index == 0), content);
        return Iterators.concat(Iterators.transform(parts, List::iterator));
    }

    @Override
    void beginTopic(Topic topic) {
        info = Infos.headingOf(topic);
    }

    @Override
    void addTopicConfig(Map.Entry<String, String> config) {
        count(config);
        if (createsTopic) {
            info.putConfigs(config.getKey(), config.getValue());
        } else {
            changes.add(Infos.configChange(ConfigResources.topic(info.getName()), config.getKey(), config.getValue()));
        }
    }

    @Override
    void addPartition(int index, Partition partition) {
        info.addPartitions(counted(Infos.of(index, partition)));
    }

    @Override
    List<Change.Builder> build(boolean last) {
        if (createsTopic || info.getPartitionsCount() > 0) {
            changes.add(Change.newBuilder()
                    .setType(createsTopic ? Change.Type.TOPIC_CREATED : Change.Type.PARTITIONS_ADDED)
                    .setTopic(info.getName())
                    .setTopicInfo(info));
        }
        return changes;
    }
}
