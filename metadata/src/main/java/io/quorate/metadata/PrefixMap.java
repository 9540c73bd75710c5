package io.quorate.metadata;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A persistent map that finds the keys with which a text begins, by one lookup for each length of key in use. */
record PrefixMap<V>(PersistentMap<String, V> values, PersistentMap<Integer, Integer> keysOfLength) {
    static <V> PrefixMap<V> empty() {
        return new PrefixMap<>(PersistentMap.hashed(), PersistentMap.<Integer, Integer>sorted());
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    V getOrDefault(String key, V ifAbsent) {
        return values.getOrDefault(key, ifAbsent);
    }

    /** Sets the key or, given null, unsets it. */
    PrefixMap<V> withOrWithout(String key, @Nullable V value) {
        PersistentMap<String, V> next = values.withOrWithout(key, value);
        int count = keysOfLength.getOrDefault(key.length(), 0) + next.size() - values.size();
        return new PrefixMap<>(next, keysOfLength.withOrWithout(key.length(), count == 0 ? null : count));
    }

    void forEachPrefixOf(String text, Consumer<V> action) {
        for (int length : keysOfLength.keySet()) {
            if (length > text.length()) {
                return;
            }
            V value = values.get(text.substring(0, length));
            if (value != null) {
                action.accept(value);
            }
        }
    }
}
