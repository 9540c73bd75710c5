package io.quorate.controller;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.proto.log.BrokerIds;
import io.quorate.proto.log.PartitionChangeRecord;
import java.util.Collections;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Works out who leads a partition and who stays in its ISR, from the present state of all its brokers. */
final class Elections {
    private Elections() {}

    static boolean isActive(MetadataImage tip, int brokerId) {
        Broker broker = tip.broker(brokerId);
        return broker != null && broker.active();
    }

    /**
     * The change that drops every inactive broker from the ISR and has an active member lead, or null if there is
     * nothing to change. It does not matter whose sweep asks, so sweeps that overlap cannot disagree.
     */
    static PartitionChangeRecord.@Nullable Builder repair(MetadataImage tip, Partition partition) {
        ImmutableIntArray isr = remainingIsr(tip, partition);
        int leader = elect(tip, partition, isr);
        boolean isrShrinks = isr.length() < partition.isr().length();
        if (!isrShrinks && leader == partition.leader()) {
            return null;
        }
        PartitionChangeRecord.Builder change = PartitionChangeRecord.newBuilder();
        if (isrShrinks) {
            change.setIsr(BrokerIds.newBuilder().addAllIds(isr.asList()));
        }
        if (leader != partition.leader()) {
            change.setLeader(leader);
        }
        return change;
    }

    /** The active members or, with none, the one that the partition is to wait for. */
    private static ImmutableIntArray remainingIsr(MetadataImage tip, Partition partition) {
        ImmutableIntArray isr = partition.isr();
        ImmutableIntArray.Builder builder = ImmutableIntArray.builder(isr.length());
        for (int i = 0; i < isr.length(); i++) {
            if (isActive(tip, isr.get(i))) {
                builder.add(isr.get(i));
            }
        }
        ImmutableIntArray active = builder.build();
        if (!active.isEmpty()) {
            return active;
        }
        return isr.length() <= 1 ? isr : ImmutableIntArray.of(lastInSync(tip, partition));
    }

    /**
     * Several members can go before any sweep reaches the partition. The one that stayed up longest is kept, just as if
     * each had been evicted the moment that it went: one that went sooner may lack what the others took in after it.
     */
    private static int lastInSync(MetadataImage tip, Partition partition) {
        Comparator<Integer> byStay = Comparator.<Integer>comparingLong(id -> upUntil(tip.broker(id)))
                .thenComparing(id -> id == partition.leader());
        return Collections.max(partition.isr().asList(), byStay);
    }

    private static long upUntil(@Nullable Broker broker) {
        if (broker == null) {
            return -1;
        }
        return broker.fenced() ? broker.fencedAt() : Long.MAX_VALUE;
    }

    /** The present leader if it may stay, or else the first replica that is active and in sync. */
    private static int elect(MetadataImage tip, Partition partition, ImmutableIntArray isr) {
        if (isr.contains(partition.leader()) && isActive(tip, partition.leader())) {
            return partition.leader();
        }
        for (int i = 0; i < partition.replicas().length(); i++) {
            int replica = partition.replicas().get(i);
            if (isr.contains(replica) && isActive(tip, replica)) {
                return replica;
            }
        }
        return Partition.NO_LEADER;
    }
}
