package io.quorate.controller;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Partition;
import io.quorate.proto.log.BrokerIds;
import java.util.function.IntPredicate;

/** Set operations on short lists of broker ids. All keep the order. */
final class BrokerLists {
    static final ImmutableIntArray NONE = ImmutableIntArray.of();

    private BrokerLists() {}

    /** The very same list if all are kept. */
    static ImmutableIntArray keep(ImmutableIntArray ids, IntPredicate kept) {
        int[] list = new int[ids.length()];
        int count = 0;
        for (int i = 0; i < ids.length(); i++) {
            if (kept.test(ids.get(i))) {
                list[count++] = ids.get(i);
            }
        }
        return count == ids.length() ? ids : ImmutableIntArray.copyOf(list).subArray(0, count);
    }

    static ImmutableIntArray minus(ImmutableIntArray ids, ImmutableIntArray others) {
        return others.isEmpty() ? ids : keep(ids, id -> !others.contains(id));
    }

    static ImmutableIntArray union(ImmutableIntArray head, ImmutableIntArray tail) {
        return tail.isEmpty()
                ? head
                : ImmutableIntArray.builder()
                        .addAll(head)
                        .addAll(minus(tail, head))
                        .build();
    }

    static boolean isWithin(ImmutableIntArray ids, ImmutableIntArray others) {
        return minus(ids, others).isEmpty();
    }

    /** The first that passes, or {@link Partition#NO_LEADER}. */
    static int first(ImmutableIntArray ids, IntPredicate wanted) {
        for (int i = 0; i < ids.length(); i++) {
            if (wanted.test(ids.get(i))) {
                return ids.get(i);
            }
        }
        return Partition.NO_LEADER;
    }

    static ImmutableIntArray sorted(ImmutableIntArray ids) {
        return ImmutableIntArray.copyOf(ids.stream().sorted());
    }

    static BrokerIds toProto(ImmutableIntArray ids) {
        BrokerIds.Builder list = BrokerIds.newBuilder();
        ids.forEach(list::addIds);
        return list.build();
    }
}
