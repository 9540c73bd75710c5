package io.quorate.controller;

import static io.quorate.controller.BrokerLists.isWithin;
import static io.quorate.controller.BrokerLists.toProto;

import com.google.common.primitives.ImmutableIntArray;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.TopicRules;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.BrokerIds;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds changes of partitions to one batch. Each is decided from the tip, so a partition may be changed only once. */
final class PartitionChanges {
    private record Current(UUID id, Uuid wireId, TopicRules rules) {}

    private final MetadataImage tip;
    private final Records records;

    /** A topic's partitions come in runs, which look up its configs once. */
    private @Nullable Current current;

    PartitionChanges(MetadataImage tip, Records records) {
        this.tip = tip;
        this.records = records;
    }

    PartitionEdit edit(Topic topic, int index) {
        return new PartitionEdit(tip, turnTo(topic).rules(), topic.partition(index));
    }

    /** Brings the partition into line with its brokers' states and its configs. */
    void repair(Topic topic, int index) {
        log(topic, index, edit(topic, index).settle());
    }

    /** Logs the way to a settled state. False if the partition is in it already. */
    @CanIgnoreReturnValue
    boolean log(Topic topic, int index, Partition next) {
        Partition old = topic.partition(index);
        if (next.leader() == old.leader()
                && next.isr().equals(old.isr())
                && next.replicas().equals(old.replicas())
                && next.unsettled().equals(old.unsettled())) {
            return false;
        }
        add(topic, index, difference(old, next));
        return true;
    }

    /** Logs that the broker's replica is in that directory. One that comes from a failed directory was made anew, and is empty. */
    void relocate(Topic topic, int index, Broker broker, UUID directory) {
        Partition old = topic.partition(index);
        Partition moved = Directories.moving(old, broker.id(), directory);
        if (!moved.equals(old)) {
            PartitionEdit edit = new PartitionEdit(tip, turnTo(topic).rules(), moved);
            Partition next = (Directories.isOnline(old, broker) ? edit : edit.withoutDataOn(broker.id())).settle();
            add(
                    topic,
                    index,
                    difference(moved, next).setDirectories(Directories.realigned(tip, moved, next.replicas())));
        }
    }

    private void add(Topic topic, int index, PartitionChangeRecord.Builder change) {
        records.add(MetadataRecord.newBuilder()
                .setPartitionChange(change.setTopicId(turnTo(topic).wireId()).setPartition(index)));
    }

    private PartitionChangeRecord.Builder difference(Partition old, Partition next) {
        PartitionChangeRecord.Builder change = PartitionChangeRecord.newBuilder();
        setIfChanged(old.replicas(), next.replicas(), change::setReplicas);
        setIfChanged(old.isr(), next.isr(), change::setIsr);
        setIfChanged(old.eligible(), next.eligible(), change::setEligible);
        setIfChanged(old.adding(), next.adding(), change::setAdding);
        setIfChanged(old.removing(), next.removing(), change::setRemoving);
        // Naming even the same leader raises its epoch, which fences off a replica that has been taken away.
        if (next.leader() != old.leader() || (change.hasReplicas() && !isWithin(old.replicas(), next.replicas()))) {
            change.setLeader(next.leader());
        }
        if (change.hasReplicas() && !old.directories().isEmpty()) {
            change.setDirectories(Directories.realigned(tip, old, next.replicas()));
        }
        if (next.lastLeader() != old.lastLeader()) {
            change.setLastLeader(next.lastLeader());
        }
        if (next.recovering() != old.recovering()) {
            change.setRecovering(next.recovering());
        }
        return change;
    }

    private static void setIfChanged(ImmutableIntArray old, ImmutableIntArray next, Consumer<BrokerIds> set) {
        if (!next.equals(old)) {
            set.accept(toProto(next));
        }
    }

    private Current turnTo(Topic topic) {
        if (current == null || !current.id().equals(topic.id())) {
            current = new Current(topic.id(), Uuids.toProto(topic.id()), TopicRules.of(tip, topic));
        }
        return current;
    }
}
