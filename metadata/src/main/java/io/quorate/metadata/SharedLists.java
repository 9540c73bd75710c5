package io.quorate.metadata;

import com.google.common.primitives.ImmutableIntArray;
import java.util.List;

/**
 * Lets partitions with equal lists of brokers share one, which more than halves an image's memory. Each image hands
 * its pool of lists on to the next, so there is no global state.
 */
final class SharedLists {
    static final PersistentMap<ImmutableIntArray, ImmutableIntArray> EMPTY_POOL = PersistentMap.hashed();

    /** Nothing counts a list's users, so a full pool starts afresh. That costs some sharing and nothing else. */
    private static final int MAX_POOLED = 16_384;

    private PersistentMap<ImmutableIntArray, ImmutableIntArray> pool;

    SharedLists(PersistentMap<ImmutableIntArray, ImmutableIntArray> pool) {
        this.pool = pool;
    }

    ImmutableIntArray share(List<Integer> brokerIds) {
        ImmutableIntArray list = ImmutableIntArray.copyOf(brokerIds);
        ImmutableIntArray shared = pool.get(list);
        if (shared != null) {
            return shared;
        }
        pool = (pool.size() < MAX_POOLED ? pool : EMPTY_POOL).with(list, list);
        return list;
    }

    PersistentMap<ImmutableIntArray, ImmutableIntArray> pool() {
        return pool;
    }
}
