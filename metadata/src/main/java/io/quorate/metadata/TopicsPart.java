package io.quorate.metadata;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A part that holds whole topics, any of which may have begun in the part before or go on in the next. */
abstract class TopicsPart<T> extends Part<T> {
    /** More than a topic takes besides its name, configs and partitions. */
    private static final int TOPIC_BYTES = 64;

    private @Nullable UUID openTopic;

    /** For each topic: its heading, its configs, and its partitions. */
    static <P extends TopicsPart<?>> Iterable<Consumer<P>> topicItems(Iterable<Topic> topics) {
        return Iterables.concat(Iterables.transform(topics, TopicsPart::<P>itemsOf));
    }

    private static <P extends TopicsPart<?>> Iterable<Consumer<P>> itemsOf(Topic topic) {
        return Iterables.concat(
                List.<Consumer<P>>of(part -> part.within(topic)),
                items(
                        topic.configs().entrySet(),
                        (part, config) -> part.within(topic).addTopicConfig(config)),
                partitionItems(topic, 0));
    }

    static <P extends TopicsPart<?>> Iterable<Consumer<P>> partitionItems(Topic topic, int firstIndex) {
        return items(
                ContiguousSet.closedOpen(firstIndex, topic.partitionCount()),
                (part, index) -> part.within(topic).addPartition(index, topic.partition(index)));
    }

    final TopicsPart<T> within(Topic topic) {
        if (!topic.id().equals(openTopic)) {
            openTopic = topic.id();
            count(TOPIC_BYTES + topic.name().length());
            beginTopic(topic);
        }
        return this;
    }

    /** The configs and partitions that follow are this topic's. */
    abstract void beginTopic(Topic topic);

    abstract void addTopicConfig(Map.Entry<String, String> config);

    abstract void addPartition(int index, Partition partition);
}
