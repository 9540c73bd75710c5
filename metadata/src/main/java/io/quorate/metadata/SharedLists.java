package io.quorate.metadata;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.proto.log.BrokerIds;
import java.util.function.IntUnaryOperator;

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

    ImmutableIntArray share(BrokerIds brokers) {
        return share(brokers.getIdsCount(), brokers::getIds);
    }

    /** Takes the ids by position, as a list would box each. */
    ImmutableIntArray share(int count, IntUnaryOperator idAt) {
        ImmutableIntArray.Builder ids = ImmutableIntArray.builder(count);
        for (int i = 0; i < count; i++) {
            ids.add(idAt.applyAsInt(i));
        }
        ImmutableIntArray list = ids.build();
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
