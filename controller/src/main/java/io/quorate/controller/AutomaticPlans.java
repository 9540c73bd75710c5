package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.StartPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** If the cluster asks for it, drains brokers that are long dead, and rebalances onto those that have joined. */
final class AutomaticPlans {
    private static final long LOOK_EVERY_MS = 500;

    private final Absences absences;
    /** So that a drain that was cancelled, or could not be done, is not begun again at once. */
    private final Map<Integer, Long> drainingAtMs = new HashMap<>();

    private long lookAtMs;

    AutomaticPlans(Absences absences) {
        this.absences = absences;
    }

    Decision.@Nullable Append next(MetadataImage tip, long nowMs) {
        if (nowMs < lookAtMs) {
            return null;
        }
        lookAtMs = nowMs + LOOK_EVERY_MS;
        if (tip.standing().isPlanUnderWay()) {
            tip.standing().plan().getPlan().getGoal().getDrainList().forEach(id -> drainingAtMs.put(id, nowMs));
            return null;
        }
        drainingAtMs.values().removeIf(atMs -> nowMs - atMs >= ClusterConfigs.deadAfterMs(tip));
        PlanGoal goal = ClusterConfigs.plansByItself(tip) ? goalFor(tip, nowMs) : null;
        if (goal == null) {
            return null;
        }
        var plan = StartPlan.newBuilder()
                .setGoal(goal)
                .setThrottle(ClusterConfigs.automaticThrottle(tip))
                .build();
        try {
            var started = (Decision.Append) Plans.start(tip, plan, true);
            goal.getDrainList().forEach(id -> drainingAtMs.put(id, nowMs));
            return started;
        } catch (Refusal operatorsThrottle) {
            // Somebody is moving partitions by hand.
            return null;
        }
    }

    private @Nullable PlanGoal goalFor(MetadataImage tip, long nowMs) {
        List<Broker> active = tip.brokers().stream().filter(Broker::active).toList();
        List<Broker> down = tip.brokers().stream()
                .filter(broker -> !broker.active() && tip.replicaCount(broker.id()) > 0)
                .toList();
        if (down.size() >= active.size()) {
            // That is an outage. To pile everything onto the rest would make it worse.
            return null;
        }
        List<Integer> dead = down.stream()
                .filter(broker -> absences.isDead(tip, broker, nowMs) && !drainingAtMs.containsKey(broker.id()))
                .map(Broker::id)
                .toList();
        if (!dead.isEmpty()) {
            return PlanGoal.newBuilder().addAllDrain(dead).build();
        }
        Set<Integer> balanced = Set.copyOf(tip.standing().plan().getBalancedList());
        List<Broker> joined = active.stream()
                .filter(broker -> !broker.cordoned() && !balanced.contains(broker.id()))
                .toList();
        boolean settled = joined.stream()
                .allMatch(broker -> absences.unchangedForMs(broker, nowMs) >= ClusterConfigs.joinedAfterMs(tip));
        return settled && !joined.isEmpty()
                ? PlanGoal.newBuilder().setRebalance(true).build()
                : null;
    }
}
