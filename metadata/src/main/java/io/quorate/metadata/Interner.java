package io.quorate.metadata;

import org.jspecify.annotations.Nullable;

/**
 * Finds an equal value that was seen lately, so that the two can be one object. It may forget any value at any time,
 * which costs some sharing and nothing else.
 *
 * <p>The values have only final fields, so threads that race here need no lock: the worst is a value that is not found.
 */
final class Interner<T> {
    private static final int MAX_SLOTS = 1 << 16;
    private static final int PROBES = 4;

    private @Nullable Object[] slots = new Object[64];
    private int added;

    @SuppressWarnings("unchecked") // Only values of this type are put in.
    T intern(T value) {
        @Nullable Object[] table = slots;
        int home = (value.hashCode() * 0x9E3779B9) >>> 16;
        for (int probe = 0; probe < PROBES; probe++) {
            Object seen = table[(home + probe) & (table.length - 1)];
            if (seen == null) {
                add(value, table, home + probe);
                return value;
            }
            if (seen.equals(value)) {
                return (T) seen;
            }
        }
        add(value, table, home);
        return value;
    }

    private void add(T value, @Nullable Object[] table, int position) {
        table[position & (table.length - 1)] = value;
        if (table.length < MAX_SLOTS && ++added > table.length / 4) {
            slots = new Object[4 * table.length];
            added = 0;
        }
    }
}
