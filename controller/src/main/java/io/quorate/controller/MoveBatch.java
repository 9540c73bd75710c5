package io.quorate.controller;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.controller.plan.PlannedMove;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.StartPlan;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.MoveRecord;
import io.quorate.proto.log.PlanProgressRecord;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One batch of a plan's work: the moves that it ends and begins, and the throttles that follow from those. */
final class MoveBatch {
    /** Each has two lists of up to 32 KiB. */
    private static final int MAX_THROTTLED_TOPICS = 16;

    private static final int MAX_MOVE_BYTES = 1 << 20;

    private final MetadataImage tip;
    private final StartPlan plan;
    private final int maxRecords;
    private final Records records = new Records();
    private final PartitionChanges changes;
    private final List<MoveRecord> before;
    private final Set<MoveRecord> inFlight;
    private final Multiset<Integer> busy = HashMultiset.create();
    private final Map<UUID, Topic> throttledTopics = new LinkedHashMap<>();
    private final Set<Integer> throttledBrokers = new TreeSet<>();
    private int done;

    MoveBatch(MetadataImage tip, int maxRecords) {
        this.tip = tip;
        this.plan = tip.standing().plan().getPlan();
        this.maxRecords = maxRecords;
        changes = new PartitionChanges(tip, records);
        before = tip.standing().moves();
        inFlight = new LinkedHashSet<>(before);
        before.forEach(move -> busy.addAll(brokersOf(move).asList()));
    }

    /** Those that gain or lose the partition. */
    static ImmutableIntArray brokersOf(ImmutableIntArray from, ImmutableIntArray to) {
        return BrokerLists.union(BrokerLists.minus(to, from), BrokerLists.minus(from, to));
    }

    private static ImmutableIntArray brokersOf(MoveRecord move) {
        return brokersOf(ImmutableIntArray.copyOf(move.getFromList()), ImmutableIntArray.copyOf(move.getToList()));
    }

    boolean hasRoom() {
        return records.count() < maxRecords
                && records.bytes() < MAX_MOVE_BYTES
                && throttledTopics.size() < MAX_THROTTLED_TOPICS;
    }

    boolean isEmpty() {
        return records.isEmpty();
    }

    int inFlight() {
        return inFlight.size();
    }

    /** How many moves this batch has seen to their end. */
    int done() {
        return done;
    }

    boolean hasSlotsOn(ImmutableIntArray brokers) {
        return inFlight.size() < Limits.MAX_MOVES_IN_FLIGHT
                && brokers.stream().allMatch(id -> busy.count(id) < plan.getMovesPerBroker());
    }

    /** Ends the moves that are over, and undoes those that are unwanted. False if one ended short of its target. */
    boolean review(Predicate<Partition> unwanted) {
        boolean allArrived = true;
        for (int i = 0; i < before.size() && hasRoom(); i++) {
            MoveRecord move = before.get(i);
            Topic topic = tip.topic(Uuids.fromProto(move.getTopicId()));
            Partition partition = topic == null ? null : topic.partition(move.getPartition());
            if (topic == null
                    || partition == null
                    || !partition.target().asList().equals(move.getToList())) {
                // Somebody has deleted the topic, or taken the partition in hand.
                allArrived = false;
            } else if (!partition.moving()) {
                done++;
                Election.PREFERRED.hold(changes, topic, move.getPartition());
            } else if (unwanted.test(partition)
                    || shrinksOntoTheAbsent(
                            partition, ImmutableIntArray.copyOf(move.getFromList()), partition.target())) {
                allArrived = false;
                undo(topic, move);
            } else {
                continue;
            }
            inFlight.remove(move);
            brokersOf(move).forEach(busy::remove);
            log(topic, move.toBuilder().clearFrom().clearTo().build());
        }
        return allArrived;
    }

    /** Unless all the old replicas are in sync, a new one that holds the data stays: it may be the only copy that is alive. */
    private void undo(Topic topic, MoveRecord move) {
        Partition partition = topic.partition(move.getPartition());
        ImmutableIntArray from = ImmutableIntArray.copyOf(move.getFromList());
        ImmutableIntArray kept = BrokerLists.isWithin(from, partition.isr())
                ? BrokerLists.NONE
                : BrokerLists.keep(
                        partition.adding(),
                        id -> partition.isr().contains(id)
                                || partition.eligible().contains(id)
                                || id == partition.lastLeader());
        // Each takes the place of one that was to go, first of those that are out of sync, so that the factor stays.
        ImmutableIntArray leaving =
                BrokerLists.union(BrokerLists.minus(partition.removing(), partition.isr()), partition.removing());
        ImmutableIntArray staying =
                BrokerLists.minus(from, leaving.subArray(0, Math.min(kept.length(), leaving.length())));
        PartitionEdit edit = changes.edit(topic, move.getPartition());
        changes.log(
                topic,
                move.getPartition(),
                (kept.isEmpty() ? edit.cancellingMove() : edit)
                        .movingTo(BrokerLists.union(staying, kept))
                        .settle());
    }

    /** A move to fewer replicas ends only once all of them are in sync, and another choice of them may end at once. */
    private boolean shrinksOntoTheAbsent(Partition partition, ImmutableIntArray from, ImmutableIntArray to) {
        return to.length() < from.length()
                && to.stream().anyMatch(id -> from.contains(id) && !PartitionEdit.canServe(tip.broker(id), partition));
    }

    /** False if the partition is not as the plan found it, or cannot move now. */
    boolean begin(PlannedMove planned) {
        Topic topic = tip.topic(planned.topicId());
        if (topic == null) {
            return false;
        }
        Partition partition = topic.partition(planned.index());
        // One whose last move this batch ends is left alone too, as a batch may change it only once.
        if (partition.moving()
                || partition.leader() == Partition.NO_LEADER
                || !partition.replicas().equals(planned.from())
                || shrinksOntoTheAbsent(partition, planned.from(), planned.to())
                || tip.standing().hasMove(planned.topicId(), planned.index())) {
            return false;
        }
        Partition next = changes.edit(topic, planned.index())
                .movingTo(planned.to())
                .preferringFirstReplica()
                .settle();
        changes.log(topic, planned.index(), next);
        if (next.moving()) {
            MoveRecord move = MoveRecord.newBuilder()
                    .setTopicId(Uuids.toProto(topic.id()))
                    .setPartition(planned.index())
                    .addAllFrom(planned.from().asList())
                    .addAllTo(planned.to().asList())
                    .build();
            inFlight.add(move);
            busy.addAll(brokersOf(move).asList());
            throttledBrokers.addAll(next.replicas().asList());
            log(topic, move);
        } else {
            done++;
        }
        return true;
    }

    private void log(@Nullable Topic topic, MoveRecord move) {
        records.add(MetadataRecord.newBuilder().setMove(move));
        if (topic != null && plan.getThrottle() > 0) {
            throttledTopics.put(topic.id(), topic);
        }
    }

    /** Null if nothing has changed. */
    Decision.@Nullable Append finish(PlanProgressRecord.Builder progress) {
        for (Topic topic : throttledTopics.values()) {
            Throttles.updateLists(topic, movesOf(topic, before), movesOf(topic, inFlight), records);
        }
        boolean over =
                progress.getState() == PlanStatus.State.DONE || progress.getState() == PlanStatus.State.CANCELLED;
        if (plan.getThrottle() > 0 && over) {
            Throttles.clearRates(tip, records);
        } else if (plan.getThrottle() > 0) {
            throttledBrokers.forEach(id -> Throttles.setRates(tip, id, plan.getThrottle(), records));
        }
        records.addStanding(tip, MetadataRecord.newBuilder().setPlanProgress(progress));
        return records.isEmpty() ? null : records.append(Cause.PLAN_ADVANCED);
    }

    private static List<MoveRecord> movesOf(Topic topic, Collection<MoveRecord> moves) {
        Uuid id = Uuids.toProto(topic.id());
        return moves.stream().filter(move -> move.getTopicId().equals(id)).toList();
    }
}
