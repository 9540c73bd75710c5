package io.quorate.controller;

import static io.quorate.metadata.Partition.NO_LEADER;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.Broker;
import io.quorate.metadata.Changes;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.TopicRules;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.Sweep;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Replays a cluster's log, and checks after each batch what must always hold. */
final class Invariants {
    private record PartitionId(UUID topicId, int index) {}

    private final Cluster cluster;
    private final Watcher watcher = Watcher.of(MetadataImage.EMPTY);

    /** The brokers that hold all that a partition has acknowledged, if it takes a write whenever it may. */
    private final Map<PartitionId, Set<Integer>> completeCopies = new HashMap<>();

    private MetadataImage image = MetadataImage.EMPTY;
    private int checkedBatches;

    Invariants(Cluster cluster) {
        this.cluster = cluster;
    }

    void checkNewBatches() {
        while (checkedBatches < cluster.log.size()) {
            check(cluster.log.get(checkedBatches++));
        }
    }

    /** To be called before the registration's batch is checked. */
    void loseUnsyncedData(int brokerId) {
        completeCopies.values().forEach(copies -> copies.remove(brokerId));
    }

    private void check(Batch batch) {
        MetadataImage before = image;
        image = before.apply(batch, 1);
        Changes.of(before, batch, image).forEach(watcher::fold);
        assertThat(watcher).isEqualTo(Watcher.of(image));
        before.brokers().forEach(this::checkProgress);
        for (Topic topic : image.topics()) {
            Topic old = before.topic(topic.id());
            TopicRules rules = TopicRules.of(image, topic);
            for (int index = 0; index < topic.partitionCount(); index++) {
                Partition now = topic.partition(index);
                Partition was = old != null && index < old.partitionCount() ? old.partition(index) : now;
                Set<Integer> complete = completeCopies.computeIfAbsent(
                        new PartitionId(topic.id(), index),
                        id -> new HashSet<>(now.replicas().asList()));
                checkShape(now);
                checkEpochs(was, now);
                checkNothingIsOverdue(now, rules);
                checkData(was, now, rules, batch.getCause(), complete);
            }
        }
    }

    private void checkProgress(Broker old) {
        Broker now = image.broker(old.id());
        if (now != null) {
            require(now.epoch() >= old.epoch(), "broker epochs never fall", now);
            require(!old.stopped() || now.stopped() || now.epoch() > old.epoch(), "a stop is final", now);
        }
    }

    private void checkShape(Partition partition) {
        List<Integer> replicas = partition.replicas().asList();
        List<Integer> isr = partition.isr().asList();
        require(Set.copyOf(replicas).size() == replicas.size(), "replicas are distinct", partition);
        require(areDistinctReplicas(partition, isr, partition.eligible().asList()), "ISR and ELR", partition);
        require(
                areDistinctReplicas(
                        partition,
                        partition.adding().asList(),
                        partition.removing().asList()),
                "a move's lists",
                partition);
        require(
                isr.isEmpty() ? partition.leader() == NO_LEADER : isr.contains(partition.leader()),
                "the leader is in the ISR",
                partition);
        for (int id : isr) {
            Broker member = image.broker(id);
            require(member != null && (member.active() || member.beingEvicted()), "members are active", partition);
        }
    }

    private static boolean areDistinctReplicas(Partition partition, List<Integer> some, List<Integer> others) {
        long replicas = partition.replicas().stream()
                .filter(id -> some.contains(id) || others.contains(id))
                .count();
        return replicas == some.size() + others.size();
    }

    private static void checkEpochs(Partition was, Partition now) {
        boolean fences = now.leader() != was.leader()
                || !now.replicas().asList().containsAll(was.replicas().asList());
        require(now.partitionEpoch() == was.partitionEpoch() + (now.equals(was) ? 0 : 1), "partition epoch", now);
        require(now.leaderEpoch() == was.leaderEpoch() + (fences ? 1 : 0), "leader epoch", now);
    }

    /** With no sweep under way, every partition that could have a leader has one, and no list is stale. */
    private void checkNothingIsOverdue(Partition partition, TopicRules rules) {
        if (image.configSweepAt() >= 0 || image.brokers().stream().anyMatch(b -> b.sweep() != Sweep.NO_SWEEP)) {
            return;
        }
        if (partition.leader() == NO_LEADER) {
            List<Integer> clean = partition.eligible().isEmpty()
                    ? List.of(partition.lastLeader())
                    : partition.eligible().asList();
            List<Integer> electable =
                    rules.uncleanElection() ? partition.replicas().asList() : clean;
            require(
                    electable.stream().map(image::broker).noneMatch(b -> b != null && b.active()),
                    "no needless outage",
                    partition);
        }
        require(partition.eligible().isEmpty() || !takesWrites(partition, rules), "no stale ELR", partition);
        boolean targetInSync = partition.replicas().stream()
                .allMatch(id ->
                        partition.isr().contains(id) || partition.removing().contains(id));
        require(!partition.moving() || !targetInSync, "a move completes", partition);
    }

    private static void checkData(Partition was, Partition now, TopicRules rules, Cause cause, Set<Integer> complete) {
        if (now.leader() == NO_LEADER) {
            return;
        }
        // The leader vouches for those that it adds, and the same change may complete a move and elect one of them.
        if (cause != Cause.ISR_ALTERED && !complete.contains(now.leader())) {
            boolean allowed =
                    rules.uncleanElection() || cause == Cause.LEADERS_ELECTED || now.leader() == was.lastLeader();
            require(allowed && now.recovering(), "no acknowledged write is lost unasked", now);
            complete.clear();
        }
        if (takesWrites(now, rules)) {
            complete.clear();
        }
        complete.addAll(now.isr().asList());
    }

    private static boolean takesWrites(Partition partition, TopicRules rules) {
        return partition.isr().length()
                >= Math.min(rules.configuredMinInSync(), partition.replicas().length());
    }

    /** Cheaper than an assertion object, of which there would be millions. */
    private static void require(boolean holds, String rule, Object subject) {
        if (!holds) {
            throw new AssertionError("broken: " + rule + ", in " + subject);
        }
    }
}
