package io.quorate.metadata;

import com.google.common.collect.ImmutableList;
import org.jspecify.annotations.Nullable;

/** An image's brokers. They are few and seldom change, so a sorted list serves, and a lookup boxes no id. */
record BrokerTable(ImmutableList<Broker> inIdOrder) {
    static final BrokerTable EMPTY = new BrokerTable(ImmutableList.of());

    @Nullable
    Broker get(int id) {
        int position = countBelow(id);
        return holds(position, id) ? inIdOrder.get(position) : null;
    }

    BrokerTable with(Broker broker) {
        int position = countBelow(broker.id());
        int rest = holds(position, broker.id()) ? position + 1 : position;
        return new BrokerTable(ImmutableList.<Broker>builder()
                .addAll(inIdOrder.subList(0, position))
                .add(broker)
                .addAll(inIdOrder.subList(rest, inIdOrder.size()))
                .build());
    }

    BrokerTable without(int id) {
        return new BrokerTable(ImmutableList.copyOf(
                inIdOrder.stream().filter(broker -> broker.id() != id).iterator()));
    }

    private boolean holds(int position, int id) {
        return position < inIdOrder.size() && inIdOrder.get(position).id() == id;
    }

    private int countBelow(int id) {
        int low = 0;
        int high = inIdOrder.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (inIdOrder.get(middle).id() < id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
