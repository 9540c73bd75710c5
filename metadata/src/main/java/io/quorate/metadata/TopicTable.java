package io.quorate.metadata;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Iterables;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An image's topics, and the ways to find them. Names lead to ids, so that changing a topic touches only one map.
 *
 * @param idsByFoldedName the topics whose names have dots, by those names with underscores for the dots
 */
record TopicTable(
        PersistentMap<UUID, Topic> byId,
        PersistentMap<String, UUID> idsByName,
        PersistentMap<String, UUID> idsByFoldedName,
        int partitionCount) {
    static final TopicTable EMPTY =
            new TopicTable(PersistentMap.hashed(), PersistentMap.sorted(), PersistentMap.sorted(), 0);

    @Nullable
    Topic get(@Nullable UUID id) {
        return id == null ? null : byId.get(id);
    }

    @Nullable
    Topic named(String name) {
        return get(idsByName.get(name));
    }

    @Nullable
    Topic collidingWith(String name) {
        String folded = fold(name);
        Topic undotted = named(folded);
        return undotted != null ? undotted : get(idsByFoldedName.get(folded));
    }

    Iterable<Topic> inNameOrder() {
        return Iterables.transform(idsByName.values(), id -> verifyNotNull(byId.get(id)));
    }

    Iterable<Topic> from(String name) {
        return Iterables.transform(idsByName.from(name), named -> verifyNotNull(byId.get(named.getValue())));
    }

    TopicTable plus(Topic topic) {
        verify(get(topic.id()) == null && collidingWith(topic.name()) == null, "the id or name of %s is taken", topic);
        return indexing(topic, topic.id(), byId.with(topic.id(), topic), partitionCount + topic.partitionCount());
    }

    TopicTable minus(Topic topic) {
        return indexing(topic, null, byId.without(topic.id()), partitionCount - topic.partitionCount());
    }

    TopicTable replacing(Topic old, Topic topic) {
        int added = topic.partitionCount() - old.partitionCount();
        return new TopicTable(byId.with(topic.id(), topic), idsByName, idsByFoldedName, partitionCount + added);
    }

    private TopicTable indexing(Topic topic, @Nullable UUID id, PersistentMap<UUID, Topic> topics, int partitions) {
        String name = topic.name();
        return new TopicTable(
                topics,
                idsByName.withOrWithout(name, id),
                name.contains(".") ? idsByFoldedName.withOrWithout(fold(name), id) : idsByFoldedName,
                partitions);
    }

    private static String fold(String name) {
        return name.replace('.', '_');
    }
}
