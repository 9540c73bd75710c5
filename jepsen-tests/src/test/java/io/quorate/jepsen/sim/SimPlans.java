package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.CancelPlan;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MoveRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Starts and cancels plans of moves, and holds each batch that they log to its promises. */
final class SimPlans {
    private final SimCluster cluster;

    SimPlans(SimCluster cluster) {
        this.cluster = cluster;
    }

    void meddle() {
        World world = cluster.world;
        int broker = 1 + world.random().nextInt(3);
        var write = Write.newBuilder();
        int roll = world.random().nextInt(10);
        if (image().standing().isPlanUnderWay() && roll < 7) {
            write.getCancelPlanBuilder();
        } else if (roll < 2) {
            write.getCordonBrokerBuilder().setBrokerId(broker);
        } else {
            // Or the moves would be over before anything could befall them.
            SimBroker slow = world.pick(cluster.brokers);
            if (slow.isUp() && world.chance(0.5)) {
                slow.process.pause();
            }
            PlanGoal.Builder goal = write.getStartPlanBuilder()
                    .setMovesPerBroker(world.pick(List.of(1, 10)))
                    .setThrottle(world.pick(List.of(0, 1000)))
                    .getGoalBuilder();
            if (world.chance(0.4)) {
                world.after(100 + world.random().nextInt(900), this::cancel);
            }
            switch (roll % 3) {
                case 0 -> goal.addDrain(broker);
                case 1 -> goal.setRebalance(true);
                default ->
                    goal.addFactorsBuilder()
                            .setTopic(world.pick(List.of("a", "b")))
                            .setReplicationFactor(broker);
            }
        }
        send(write);
    }

    /** With three brokers some goals are out of reach. Every other plan has to end by itself. */
    void giveUpIfImpossible() {
        if (cluster.operator.isIdle()
                && image().standing().planProgress().getObstacle().contains("too few brokers")) {
            cancel();
        }
    }

    private void cancel() {
        send(Write.newBuilder().setCancelPlan(CancelPlan.getDefaultInstance()));
    }

    private void send(Write.Builder write) {
        cluster.operator.command(Request.newBuilder().setWrite(write).build(), 1, _ -> {});
    }

    private MetadataImage image() {
        return cluster.log.imageAt(cluster.log.lastOffset());
    }

    void check() {
        Map<MoveRecord, Long> begunInTerm = new HashMap<>();
        cluster.log.ledger.batches().forEach((offset, batch) -> {
            if (batch.getCause() == Cause.PLAN_ADVANCED) {
                MetadataImage before = cluster.log.imageAt(batch.getBaseOffset() - 1);
                MetadataImage after = cluster.log.imageAt(offset);
                checkCopiesStay(before, after);
                checkCap(after);
                checkEnd(after);
                after.standing().moves().forEach(move -> begunInTerm.putIfAbsent(move, after.term()));
                for (MoveRecord ended : Sets.difference(
                        Set.copyOf(before.standing().moves()),
                        Set.copyOf(after.standing().moves()))) {
                    if (begunInTerm.remove(ended) < after.term()) {
                        cluster.world.reached.add("a move that another leader sees to its end");
                    }
                    if (after.movingCount() < before.movingCount()) {
                        cluster.world.reached.add("a move that is undone");
                    }
                }
            }
        });
    }

    /** A plan's own batches take no live replica out of sync, unless it was only being added or the factor is being lowered. */
    private static void checkCopiesStay(MetadataImage before, MetadataImage after) {
        for (Topic topic : before.topics()) {
            for (int index = 0; index < topic.partitionCount(); index++) {
                Partition old = topic.partition(index);
                Partition next = after.topic(topic.id()).partition(index);
                long copies = old.isr().stream()
                        .filter(id ->
                                before.broker(id).active() && !old.adding().contains(id))
                        .count();
                verify(
                        next.isr().length() >= Math.min(copies, next.replicas().length()),
                        "A plan thinned %s to %s",
                        old,
                        next);
                verify(
                        next.leader() >= 0
                                || old.leader() < 0
                                || !before.broker(old.leader()).active(),
                        "A plan took %s offline",
                        old);
            }
        }
    }

    private static void checkCap(MetadataImage image) {
        for (Broker broker : image.brokers()) {
            long moves = image.standing().moves().stream()
                    .filter(move -> move.getFromList().contains(broker.id())
                            != move.getToList().contains(broker.id()))
                    .count();
            verify(
                    moves <= image.standing().plan().getPlan().getMovesPerBroker(),
                    "%s has %s moves in flight",
                    broker,
                    moves);
        }
    }

    private void checkEnd(MetadataImage image) {
        if (image.standing().isPlanUnderWay()) {
            return;
        }
        verify(image.standing().moves().isEmpty(), "A plan ended with moves in flight");
        verify(
                image.configuredBrokers().isEmpty()
                        && Streams.stream(image.topics())
                                .flatMap(topic -> topic.configs().keySet().stream())
                                .noneMatch(key -> key.contains("throttled")),
                "A plan left a throttle behind");
        PlanGoal goal = image.standing().plan().getPlan().getGoal();
        if (image.standing().planProgress().getState() == PlanStatus.State.DONE) {
            goal.getDrainList().forEach(id -> verify(image.replicaCount(id) == 0, "Broker %s is not empty", id));
            cluster.world.reached.add(
                    goal.getRebalance()
                            ? "a rebalance that ends"
                            : goal.getDrainCount() > 0 ? "a drain that ends" : "a new factor");
        }
    }
}
