package io.quorate.controller;

import com.google.common.collect.ImmutableList;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import io.quorate.proto.log.Sweep;
import java.util.Comparator;
import java.util.Iterator;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Brings partitions into line with a broker's new state, in batches of bounded size, the oldest change first.
 *
 * <p>The log says only that a sweep is under way. Each batch is decided from the tip, and a partition that is already
 * right needs no record, so a new leader simply walks from the start. One walk is enough: nothing puts an inactive
 * broker into an ISR, or leaves a partition leaderless beside an active member, behind the walker's back.
 */
final class Sweeps {
    private final int maxBatchRecords;
    private @Nullable Walk walk;

    /** Brokers among which there is known to be no sweep. */
    private ImmutableList<Broker> settled = ImmutableList.of();

    Sweeps(int maxBatchRecords) {
        this.maxBatchRecords = maxBatchRecords;
    }

    Decision.@Nullable Append nextBatch(MetadataImage tip) {
        Broker broker = longestWaiting(tip.brokers());
        if (broker == null) {
            walk = null;
            return null;
        }
        // Any change to the broker may have superseded its sweep, which then has to see every partition again.
        if (walk == null || !walk.broker.equals(broker)) {
            walk = new Walk(broker, tip);
        }
        Records records = new Records();
        while (records.hasRoomForSweep(maxBatchRecords)) {
            PartitionChangeRecord change = walk.nextChange(tip);
            if (change == null) {
                records.add(MetadataRecord.newBuilder()
                        .setBrokerChange(BrokerMove.changeOf(broker).setSweep(Sweep.NO_SWEEP)));
                break;
            }
            records.add(MetadataRecord.newBuilder().setPartitionChange(change));
        }
        return records.append(broker.beingEvicted() ? Cause.EVICTION_SWEEP : Cause.ELECTION_SWEEP);
    }

    @SuppressWarnings("ReferenceEquality") // Images share the list until a broker changes.
    private @Nullable Broker longestWaiting(ImmutableList<Broker> brokers) {
        if (brokers == settled) {
            return null;
        }
        Broker waiting = brokers.stream()
                .filter(broker -> broker.sweep() != Sweep.NO_SWEEP)
                .min(Comparator.comparingLong(Broker::changedAt))
                .orElse(null);
        if (waiting == null) {
            settled = brokers;
        }
        return waiting;
    }

    /** One pass over the topics that there were when it began. Later ones are created right. */
    private static final class Walk {
        final Broker broker;
        private final Iterator<Topic> topics;
        private @Nullable UUID topicId;
        private int nextIndex;

        Walk(Broker broker, MetadataImage start) {
            this.broker = broker;
            topics = start.topics().iterator();
        }

        /** The change for the broker's next partition that needs one, or null at the end. */
        @Nullable
        PartitionChangeRecord nextChange(MetadataImage tip) {
            while (true) {
                Topic topic = topicId == null ? null : tip.topic(topicId);
                while (topic != null && nextIndex < topic.partitionCount()) {
                    int index = nextIndex++;
                    Partition partition = topic.partition(index);
                    PartitionChangeRecord.Builder change =
                            partition.isr().contains(broker.id()) ? Elections.repair(tip, partition) : null;
                    if (change != null) {
                        return change.setTopicId(Uuids.toProto(topic.id()))
                                .setPartition(index)
                                .build();
                    }
                }
                if (!topics.hasNext()) {
                    return null;
                }
                topicId = topics.next().id();
                nextIndex = 0;
            }
        }
    }
}
