package io.quorate.metadata;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.BrokerIds;
import java.util.List;
import java.util.UUID;
import java.util.function.IntUnaryOperator;

/**
 * Lets equal lists of brokers, and equal partitions, be one object. That saves most of an image's memory and of the
 * collector's work. Each image hands this on to the next, so there is no global state.
 */
final class SharedValues {
    // Apart, so that a large cluster's partitions, which are seldom equal, do not push out its lists.
    private final Interner<ImmutableIntArray> brokerLists = new Interner<>();
    private final Interner<ImmutableList<UUID>> directoryLists = new Interner<>();
    private final Interner<Partition> partitions = new Interner<>();

    ImmutableIntArray brokers(BrokerIds brokers) {
        return brokers(brokers.getIdsCount(), brokers::getIds);
    }

    /** Takes the ids by position, as a list would box each. */
    ImmutableIntArray brokers(int count, IntUnaryOperator idAt) {
        ImmutableIntArray.Builder ids = ImmutableIntArray.builder(count);
        for (int i = 0; i < count; i++) {
            ids.add(idAt.applyAsInt(i));
        }
        return brokerLists.intern(ids.build());
    }

    ImmutableList<UUID> directories(List<Uuid> ids) {
        return ids.isEmpty() ? ImmutableList.of() : directoryLists.intern(Uuids.fromProtos(ids));
    }

    Partition partition(Partition partition) {
        return partitions.intern(partition);
    }
}
