package io.quorate.metadata;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Iterables;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An image's topics, and the ways to find them.
 *
 * @param shortcuts most topics by name. Of those whose names have the same hash code it holds at most one
 * @param idsByFoldedName the topics whose names have dots, by those names with underscores for the dots
 */
record TopicTable(
        PersistentMap<UUID, Topic> byId,
        PersistentMap<String, Topic> shortcuts,
        PersistentMap<String, UUID> idsByName,
        PersistentMap<String, UUID> idsByFoldedName,
        int partitionCount) {
    static final TopicTable EMPTY = new TopicTable(
            PersistentMap.hashed(), PersistentMap.onePerHashCode(), PersistentMap.sorted(), PersistentMap.sorted(), 0);

    @Nullable
    Topic get(@Nullable UUID id) {
        return id == null ? null : byId.get(id);
    }

    @Nullable
    Topic named(String name) {
        Topic likely = shortcuts.get(name);
        if (likely != null && likely.name().equals(name)) {
            return likely;
        }
        return shortcuts.size() == byId.size() ? null : get(idsByName.get(name));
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
        return indexing(topic, topic, partitionCount + topic.partitionCount());
    }

    TopicTable minus(Topic topic) {
        return indexing(topic, null, partitionCount - topic.partitionCount());
    }

    TopicTable replacing(Topic old, Topic topic) {
        return new TopicTable(
                byId.with(topic.id(), topic),
                shortcuts.with(topic.name(), topic),
                idsByName,
                idsByFoldedName,
                partitionCount + topic.partitionCount() - old.partitionCount());
    }

    private TopicTable indexing(Topic topic, @Nullable Topic value, int partitions) {
        String name = topic.name();
        UUID id = value == null ? null : value.id();
        return new TopicTable(
                byId.withOrWithout(topic.id(), value),
                shortcuts.withOrWithout(name, value),
                idsByName.withOrWithout(name, id),
                name.contains(".") ? idsByFoldedName.withOrWithout(fold(name), id) : idsByFoldedName,
                partitions);
    }

    private static String fold(String name) {
        return name.replace('.', '_');
    }
}
