package io.quorate.controller;

import io.quorate.controller.plan.Goals;
import io.quorate.controller.plan.Planner;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Words;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.log.PlanProgressRecord;
import io.quorate.proto.log.PlanRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Carries the logged plan through. The log has its goal, its limits and its moves in flight. Those still to come are only in this
 * leader's memory: the next leader works them out again from where things then stand, and so does this one if they go stale.
 */
final class Mover {
    private static final long STEP_EVERY_MS = 10;
    private static final long IDLE_STEP_EVERY_MS = 500;
    private static final long PLAN_AGAIN_AFTER_MS = 5_000;

    /** What this leader knows of one plan. */
    private static final class Run {
        final long id;

        @Nullable
        Backlog backlog;

        boolean planning;
        boolean strayed;
        long planAtMs;
        String obstacle = "";
        boolean impossible;

        Run(long id) {
            this.id = id;
        }
    }

    private final Background background;
    private final Absences absences;
    private final int maxBatchRecords;
    private Run run = new Run(-1);
    private long stepAtMs;
    /** The offset at which a step last found nothing to do. */
    private long idleAt = -1;

    Mover(Background background, Absences absences, int maxBatchRecords) {
        this.background = background;
        this.absences = absences;
        this.maxBatchRecords = maxBatchRecords;
    }

    Decision.@Nullable Append nextBatch(MetadataImage tip, long nowMs) {
        if (nowMs < stepAtMs + (tip.offset() == idleAt ? IDLE_STEP_EVERY_MS : 0)) {
            return null;
        }
        stepAtMs = nowMs + STEP_EVERY_MS;
        if (!tip.standing().isPlanUnderWay()) {
            run.backlog = null;
            return null;
        }
        PlanRecord plan = tip.standing().plan();
        run = run.id == plan.getId() ? run : new Run(plan.getId());
        PlanProgressRecord.Builder progress = tip.standing().planProgress().toBuilder();
        // Or it would keep every other plan out, with nobody there to cancel it.
        if (plan.getAutomatic() && ((run.impossible && tip.standing().moves().isEmpty()) || isAnyBack(tip, plan))) {
            progress.setState(PlanStatus.State.CANCELLING).setObstacle(run.impossible ? run.obstacle : "");
        }
        var batch = new MoveBatch(tip, maxBatchRecords);
        if (progress.getState() == PlanStatus.State.CANCELLING) {
            run.strayed |= !batch.review(_ -> true);
            progress.setState(batch.inFlight() == 0 ? PlanStatus.State.CANCELLED : PlanStatus.State.CANCELLING);
        } else {
            advance(tip, batch, progress, nowMs);
        }
        Decision.Append step = batch.finish(progress.setDone(progress.getDone() + batch.done()));
        idleAt = step == null ? tip.offset() : -1;
        return step;
    }

    private static boolean isAnyBack(MetadataImage tip, PlanRecord plan) {
        return plan.getPlan().getGoal().getDrainList().stream().anyMatch(tip::isActive);
    }

    private void advance(MetadataImage tip, MoveBatch batch, PlanProgressRecord.Builder progress, long nowMs) {
        IntPredicate isGivenUp = id -> !absences.mayStillTakeReplicas(tip, id, nowMs);
        run.strayed |= !batch.review(partition -> partition.adding().stream().anyMatch(isGivenUp));
        Backlog backlog = run.backlog;
        if (backlog == null) {
            // From a tip that this batch leaves as it is.
            if (!run.planning && nowMs >= run.planAtMs && batch.isEmpty()) {
                plan(tip, isGivenUp, nowMs);
            }
            progress.setObstacle(run.obstacle);
            return;
        }
        Set<Integer> awaited = backlog.beginSome(tip, batch, isGivenUp);
        int begun = progress.getDone() + batch.done() + batch.inFlight();
        progress.setTotal(begun + backlog.left() + backlog.skipped());
        progress.setObstacle(
                awaited.isEmpty()
                        ? ""
                        : "More moves wait for broker " + Words.commas(List.copyOf(awaited))
                                + ". Start it, or cordon it.");
        if (backlog.left() == 0 && (batch.inFlight() == 0 || run.strayed || backlog.skipped() > 0)) {
            conclude(tip, backlog, progress, nowMs);
        }
    }

    /** Ends the plan or, unless its goal is known to be reached, has it worked out again. */
    private void conclude(MetadataImage tip, Backlog backlog, PlanProgressRecord.Builder progress, long nowMs) {
        PlanGoal goal = tip.standing().plan().getPlan().getGoal();
        // A rebalance need not chase the topics that were created meanwhile.
        boolean looked = backlog.planned() == 0
                || (goal.getDrainCount() + goal.getFactorsCount() == 0 && backlog.skipped() == 0);
        if (looked && !run.strayed && goal.getDrainList().stream().allMatch(id -> tip.replicaCount(id) == 0)) {
            progress.setState(PlanStatus.State.DONE);
            return;
        }
        boolean stuck = backlog.skipped() == backlog.planned() && !run.strayed;
        run.obstacle = stuck
                ? "Some partitions have no leader, lack a replica, or are being reassigned already. `quorate partition list` can show them."
                : "";
        run.impossible = stuck;
        run.planAtMs = stuck ? nowMs + PLAN_AGAIN_AFTER_MS : nowMs;
        run.backlog = null;
        progress.setObstacle(run.obstacle);
    }

    private void plan(MetadataImage tip, IntPredicate isGivenUp, long nowMs) {
        PlanRecord plan = tip.standing().plan();
        PlanGoal goal = plan.getPlan().getGoal();
        Set<Integer> targets = new HashSet<>(Goals.targets(tip, goal));
        plan.getTargetsList().stream().filter(id -> !isGivenUp.test(id)).forEach(targets::add);
        Run planned = run;
        planned.planning = true;
        planned.strayed = false;
        planned.planAtMs = nowMs + PLAN_AGAIN_AFTER_MS;
        background.run(
                () -> new Backlog(new Planner(tip, goal, targets).moves()),
                backlog -> {
                    planned.planning = false;
                    planned.backlog = backlog;
                    planned.impossible = false;
                    idleAt = -1;
                },
                failure -> {
                    planned.planning = false;
                    planned.impossible = true;
                    planned.obstacle = failure.getMessage();
                });
    }
}
