package io.quorate.metadata;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.lacuna.bifurcan.IEntry;
import io.lacuna.bifurcan.IMap;
import io.lacuna.bifurcan.ISortedMap;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A read-only map whose edited copies share all but one path with it. The only class that knows of Bifurcan.
 *
 * <p>Bifurcan's faster "linear" mode is left alone: one stray write in that mode changes maps that are already shared.
 */
final class PersistentMap<K, V> extends AbstractMap<K, V> {
    private final IMap<K, V> map;

    private PersistentMap(IMap<K, V> map) {
        this.map = map;
    }

    /** An empty map that iterates in key order. */
    static <K extends Comparable<K>, V> PersistentMap<K, V> sorted() {
        return sorted(Comparator.<K>naturalOrder());
    }

    static <K, V> PersistentMap<K, V> sorted(Comparator<K> order) {
        return new PersistentMap<>(new io.lacuna.bifurcan.SortedMap<K, V>(order));
    }

    /** An empty map with faster lookups, but an order that may differ between equal maps. */
    static <K, V> PersistentMap<K, V> hashed() {
        return new PersistentMap<>(new io.lacuna.bifurcan.Map<K, V>());
    }

    /** An empty map that takes keys with equal hash codes for the same key, so that no choice of keys can slow it down. */
    static <K, V> PersistentMap<K, V> onePerHashCode() {
        return new PersistentMap<>(
                new io.lacuna.bifurcan.Map<K, V>(Object::hashCode, (a, b) -> a.hashCode() == b.hashCode()));
    }

    PersistentMap<K, V> with(K key, V value) {
        return new PersistentMap<>(map.put(key, value));
    }

    PersistentMap<K, V> without(K key) {
        return containsKey(key) ? new PersistentMap<>(map.remove(key)) : this;
    }

    /** Sets the key or, given null, unsets it. */
    PersistentMap<K, V> withOrWithout(K key, @Nullable V value) {
        return value == null ? without(key) : with(key, value);
    }

    /** Of a sorted map: the entries whose keys are not below this one, in order. */
    Iterable<Entry<K, V>> from(K key) {
        long first = ((ISortedMap<K, V>) map).ceilIndex(key).orElse(map.size());
        return Iterables.transform(ContiguousSet.closedOpen(first, map.size()), index -> entryOf(map.nth(index)));
    }

    private static <K, V> Entry<K, V> entryOf(IEntry<K, V> entry) {
        return Map.entry(entry.key(), entry.value());
    }

    @Override
    @SuppressWarnings("unchecked") // A key of another type is not found, or throws as Map.get allows.
    public @Nullable V get(Object key) {
        return map.get((K) key, null);
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public int size() {
        return (int) map.size();
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<K, V>> iterator() {
                return Iterators.unmodifiableIterator(Iterators.transform(map.iterator(), PersistentMap::entryOf));
            }

            @Override
            public int size() {
                return PersistentMap.this.size();
            }
        };
    }
}
