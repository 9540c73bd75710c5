package io.quorate.controller;

import com.google.common.collect.ImmutableList;
import io.quorate.metadata.Broker;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Words;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.UnregisterBroker;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.ConfigSweepRecord;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.NoOpRecord;
import io.quorate.proto.log.Sweep;
import io.quorate.proto.log.UnregisterBrokerRecord;
import java.util.Comparator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings partitions into line with a broker's new state or the cluster's new configs, in batches of bounded size.
 * Brokers come first, and of those the oldest change.
 *
 * <p>The log says only that a sweep is under way. Each batch is decided from the tip, and a partition that is already
 * right needs no record, so a new leader simply walks from the start. One walk is enough: every change goes through
 * {@link PartitionEdit}, so nothing makes a partition wrong again behind the walker's back.
 */
final class Sweeps {
    private final int maxBatchRecords;

    private @Nullable Broker sweptBroker;
    private Walk brokerWalk = new Walk();

    private long sweptConfigsAt = -1;
    private Walk configWalk = new Walk();

    /** Brokers among which there is known to be no sweep. */
    private ImmutableList<Broker> settled = ImmutableList.of();

    Sweeps(int maxBatchRecords) {
        this.maxBatchRecords = maxBatchRecords;
    }

    /** Whether a new {@code min.insync.replicas}, or consent to unclean elections, could change the partition. */
    static boolean dependsOnConfigs(Partition partition) {
        return partition.leader() == Partition.NO_LEADER
                || !partition.eligible().isEmpty();
    }

    static void beginForConfigs(MetadataImage tip, Records records) {
        if (tip.partitionCount() > 0) {
            records.add(configSweep(true));
        }
    }

    private static MetadataRecord.Builder configSweep(boolean underWay) {
        return MetadataRecord.newBuilder()
                .setConfigSweep(ConfigSweepRecord.newBuilder().setUnderWay(underWay));
    }

    Decision.@Nullable Append nextBatch(MetadataImage tip) {
        Broker broker = longestWaiting(tip.brokers());
        if (broker != null) {
            return nextForBroker(tip, broker);
        }
        return tip.configSweepAt() >= 0 ? nextForConfigs(tip) : null;
    }

    /** A broker that has replicas is fenced first. Most sweeps then fit in the same batch, and the rest go on. */
    Decision unregister(MetadataImage tip, UnregisterBroker request) {
        int brokerId = request.getBrokerId();
        Broker broker = Lookups.broker(tip, brokerId);
        Records records = new Records();
        if (tip.replicaCount(brokerId) == 0) {
            records.add(unregistration(broker));
        } else if (broker.sweep() != Sweep.UNREGISTRATION) {
            if (!request.getForce()) {
                throw new Refusal(
                        Reason.BROKER_NOT_EMPTY,
                        "Broker " + brokerId + " still holds " + Words.count(tip.replicaCount(brokerId), "replica")
                                + ". Drain it first, or force this.");
            }
            records.add(MetadataRecord.newBuilder()
                    .setBrokerChange(BrokerMove.changeOf(broker).setFenced(true).setSweep(Sweep.UNREGISTRATION)));
            step(records.appliedTo(tip), new Walk(), dependsOn(brokerId), unregistration(broker), records);
        }
        return records.decision(Cause.BROKER_UNREGISTERED, WriteResult.getDefaultInstance());
    }

    private static MetadataRecord.Builder unregistration(Broker broker) {
        return MetadataRecord.newBuilder()
                .setUnregisterBroker(UnregisterBrokerRecord.newBuilder()
                        .setBrokerId(broker.id())
                        .setBrokerEpoch(broker.epoch()));
    }

    private Decision.Append nextForBroker(MetadataImage tip, Broker broker) {
        // Any change to the broker may have superseded its sweep, which then has to see every partition again.
        if (!broker.equals(sweptBroker)) {
            sweptBroker = broker;
            brokerWalk = new Walk();
        }
        MetadataRecord.Builder ending = broker.sweep() == Sweep.UNREGISTRATION
                ? unregistration(broker)
                : MetadataRecord.newBuilder()
                        .setBrokerChange(BrokerMove.changeOf(broker).setSweep(Sweep.NO_SWEEP));
        Records records = new Records();
        step(tip, brokerWalk, dependsOn(broker.id()), ending, records);
        return records.append(broker.sweep() == Sweep.ELECTION ? Cause.ELECTION_SWEEP : Cause.EVICTION_SWEEP);
    }

    private static Predicate<Partition> dependsOn(int brokerId) {
        return partition -> partition.isr().contains(brokerId)
                || partition.eligible().contains(brokerId)
                || (partition.leader() == Partition.NO_LEADER
                        && partition.replicas().contains(brokerId));
    }

    private Decision.Append nextForConfigs(MetadataImage tip) {
        if (tip.configSweepAt() != sweptConfigsAt) {
            sweptConfigsAt = tip.configSweepAt();
            configWalk = new Walk();
        }
        Records records = new Records();
        step(tip, configWalk, Sweeps::dependsOnConfigs, configSweep(false), records);
        return records.append(Cause.CONFIG_SWEEP);
    }

    /** Adds one batch's repairs and, if the walk is then over and the batch has room, the record that says so. */
    private void step(
            MetadataImage tip,
            Walk walk,
            Predicate<Partition> concerned,
            MetadataRecord.Builder ending,
            Records records) {
        PartitionChanges changes = new PartitionChanges(tip, records);
        boolean over =
                walk.step(walk.topicsLeft(tip), () -> records.hasRoomForSweep(maxBatchRecords), (topic, index) -> {
                    if (concerned.test(topic.partition(index))) {
                        changes.repair(topic, index);
                    }
                });
        if (over && records.hasRoomForSweep(maxBatchRecords)) {
            records.add(ending);
        } else if (records.isEmpty()) {
            // To return no batch would tell the caller that there is nothing left to do.
            records.add(MetadataRecord.newBuilder().setNoOp(NoOpRecord.getDefaultInstance()));
        }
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
}
