package io.quorate.kafka.calls;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.protocol.Errors;

/** The items of a request, each once. Kafka refuses every item whose name is given twice. */
final class Named<K, T> {
    private final Map<K, T> first = new LinkedHashMap<>();
    private final Set<K> repeated = new HashSet<>();
    private final Function<T, K> nameOf;

    Named(Iterable<T> items, Function<T, K> nameOf) {
        this.nameOf = nameOf;
        for (T item : items) {
            if (first.putIfAbsent(nameOf.apply(item), item) != null) {
                repeated.add(nameOf.apply(item));
            }
        }
    }

    Collection<T> items() {
        return first.values();
    }

    void requireOnce(T item, Errors error) {
        if (repeated.contains(nameOf.apply(item))) {
            throw error.exception("The request names this twice. Name it once.");
        }
    }
}
