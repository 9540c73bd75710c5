package io.quorate.controller;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.NoOpRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import io.quorate.proto.log.Sweep;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Brings partitions into line with a broker's new state, in batches of bounded size, the oldest change first.
 *
 * <p>The log says only that a sweep is under way. Each batch is decided from the tip, and a partition that is already
 * right needs no record, so a new leader simply walks from the start. One walk is enough: nothing puts an inactive
 * broker into an ISR, or leaves a partition leaderless beside an active member, behind the walker's back.
 */
final class Sweeps {
    /** Looking takes time too, and a walk that finds little to do must not keep the leader from its other work. */
    static final int MAX_TOPICS_PER_BATCH = 20_000;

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
        if (walk.advance(tip, records)) {
            records.add(MetadataRecord.newBuilder()
                    .setBrokerChange(BrokerMove.changeOf(broker).setSweep(Sweep.NO_SWEEP)));
        } else if (records.isEmpty()) {
            // To return no batch would tell the caller that there is nothing left to do.
            records.add(MetadataRecord.newBuilder().setNoOp(NoOpRecord.getDefaultInstance()));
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
    private final class Walk {
        final Broker broker;
        private final PeekingIterator<Topic> topics;
        private int nextIndex;

        Walk(Broker broker, MetadataImage start) {
            this.broker = broker;
            topics = Iterators.peekingIterator(start.topics().iterator());
        }

        /** Adds one batch's changes. True if the walk is over, and the batch has room for a record that says so. */
        boolean advance(MetadataImage tip, Records records) {
            for (int seen = 0; seen < MAX_TOPICS_PER_BATCH && topics.hasNext(); seen++) {
                Topic topic = tip.topic(verifyNotNull(topics.peek()).id());
                for (; topic != null && nextIndex < topic.partitionCount(); nextIndex++) {
                    if (!records.hasRoomForSweep(maxBatchRecords)) {
                        return false;
                    }
                    repair(tip, topic, nextIndex, records);
                }
                topics.next();
                nextIndex = 0;
            }
            return !topics.hasNext() && records.hasRoomForSweep(maxBatchRecords);
        }

        private void repair(MetadataImage tip, Topic topic, int index, Records records) {
            Partition partition = topic.partition(index);
            PartitionChangeRecord.Builder change =
                    partition.isr().contains(broker.id()) ? Elections.repair(tip, partition) : null;
            if (change != null) {
                change.setTopicId(Uuids.toProto(topic.id())).setPartition(index);
                records.add(MetadataRecord.newBuilder().setPartitionChange(change));
            }
        }
    }
}
