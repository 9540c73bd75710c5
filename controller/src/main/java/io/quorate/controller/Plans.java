package io.quorate.controller;

import io.quorate.controller.plan.Goals;
import io.quorate.metadata.Broker;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Words;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.PlanStarted;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.StartPlan;
import io.quorate.proto.api.TopicFactor;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PlanProgressRecord;
import io.quorate.proto.log.PlanRecord;
import java.util.Set;
import java.util.TreeSet;

/** Starts and cancels plans of moves. {@link Mover} carries them through. */
final class Plans {
    private static final int DEFAULT_MOVES_PER_BROKER = 10;

    private Plans() {}

    static Decision start(MetadataImage tip, StartPlan request, boolean automatic) {
        StartPlan plan = checked(tip, request);
        Records records = new Records();
        PlanRecord last = tip.standing().plan();
        long id = tip.offset() + 1;
        if (!tip.standing().isPlanUnderWay()) {
            Throttles.requireNone(tip, plan);
            begin(tip, PlanRecord.newBuilder().setId(id).setPlan(plan).setAutomatic(automatic), records);
        } else if (last.getPlan().equals(plan)
                && tip.standing().planProgress().getState() == PlanStatus.State.RUNNING) {
            id = last.getId();
            if (last.getAutomatic()) {
                // It is the operator's now, and goes on even if a dead broker returns.
                records.add(MetadataRecord.newBuilder().setPlan(last.toBuilder().setAutomatic(false)));
                cordonDrained(tip, plan.getGoal(), records);
            }
        } else {
            throw new Refusal(
                    Reason.PLAN_UNDER_WAY,
                    "Another plan is under way, to " + Words.of(last.getPlan().getGoal())
                            + ". Wait for it with `quorate plan follow`, or cancel it.");
        }
        return records.decision(
                Cause.PLAN_STARTED,
                WriteResult.newBuilder()
                        .setPlanStarted(PlanStarted.newBuilder().setId(id))
                        .build());
    }

    private static StartPlan checked(MetadataImage tip, StartPlan request) {
        if (request.getMovesPerBroker() < 0
                || request.getMovesPerBroker() > Limits.MAX_MOVES_IN_FLIGHT
                || request.getThrottle() < 0) {
            throw new Refusal(
                    Reason.INVALID_REQUEST,
                    "Allow each broker 1 to " + Limits.MAX_MOVES_IN_FLIGHT
                            + " moves at once, and give no throttle below 0.");
        }
        PlanGoal goal = Goals.checked(tip, request.getGoal());
        for (TopicFactor asked : goal.getFactorsList()) {
            Limits.require(
                    "A topic would have",
                    (long) Lookups.topic(tip, asked.getTopic()).partitionCount() * asked.getReplicationFactor(),
                    "replicas",
                    Limits.MAX_REPLICAS_PER_TOPIC,
                    "Ask for a lower replication factor.");
            Assignments.requireFewEnough(asked.getReplicationFactor());
        }
        return StartPlan.newBuilder()
                .setGoal(goal)
                .setThrottle(request.getThrottle())
                .setMovesPerBroker(
                        request.getMovesPerBroker() == 0 ? DEFAULT_MOVES_PER_BROKER : request.getMovesPerBroker())
                .build();
    }

    private static void begin(MetadataImage tip, PlanRecord.Builder plan, Records records) {
        PlanGoal goal = plan.getPlan().getGoal();
        Set<Integer> targets = Goals.targets(tip, goal);
        Set<Integer> balanced = new TreeSet<>(tip.standing().plan().getBalancedList());
        balanced.removeIf(id -> tip.broker(id) == null || goal.getDrainList().contains(id));
        if (goal.getRebalance()) {
            balanced.addAll(targets);
        }
        records.add(
                MetadataRecord.newBuilder().setPlan(plan.addAllTargets(targets).addAllBalanced(balanced)));
        records.add(MetadataRecord.newBuilder()
                .setPlanProgress(PlanProgressRecord.newBuilder().setState(PlanStatus.State.RUNNING)));
        // A broker that was given up for dead is to be used again if it returns.
        if (!plan.getAutomatic()) {
            cordonDrained(tip, goal, records);
        }
    }

    private static void cordonDrained(MetadataImage tip, PlanGoal goal, Records records) {
        for (int id : goal.getDrainList()) {
            Broker broker = tip.broker(id);
            if (broker != null) {
                Guards.cordon(broker, true, records);
            }
        }
    }

    static Decision cancel(MetadataImage tip) {
        if (!tip.standing().isPlanUnderWay()) {
            throw new Refusal(
                    Reason.NO_REASSIGNMENT_IN_PROGRESS,
                    "No plan is under way. `quorate plan status` shows how the last one ended.");
        }
        Records records = new Records();
        records.addStanding(
                tip,
                MetadataRecord.newBuilder()
                        .setPlanProgress(tip.standing().planProgress().toBuilder()
                                .setState(PlanStatus.State.CANCELLING)
                                .clearObstacle()));
        return records.decision(Cause.PLAN_CANCELLED, WriteResult.getDefaultInstance());
    }
}
