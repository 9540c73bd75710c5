package io.quorate.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.controller.plan.Goals;
import io.quorate.controller.plan.PlannedMove;
import io.quorate.controller.plan.Planner;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.PlanPreview;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private static final PlanGoal REBALANCE =
            PlanGoal.newBuilder().setRebalance(true).build();

    /** Brokers are dealt over the racks, and the last few join after the topics are made. */
    private static Cluster grown(int racks, int before, int added, int topics, int partitions, int factor, long seed) {
        var cluster = new Cluster(ControllerSettings.DEFAULT_MAX_BATCH_RECORDS, seed);
        IntStream.range(0, before).forEach(id -> cluster.start(id, "rack-" + id % racks));
        IntStream.range(0, topics).forEach(topic -> cluster.create("t" + topic, partitions, factor));
        IntStream.range(before, before + added).forEach(id -> cluster.start(id, "rack-" + id % racks));
        return cluster;
    }

    private static List<PlannedMove> moves(Cluster cluster, PlanGoal goal) {
        return new Planner(cluster.tip, goal, Goals.targets(cluster.tip, goal)).moves();
    }

    private static void assertEvenWithFewestCopies(PlanPreview plan) {
        for (ToIntFunction<PlanPreview.Load> count : List.<ToIntFunction<PlanPreview.Load>>of(
                PlanPreview.Load::getReplicasAfter, PlanPreview.Load::getLeadersAfter)) {
            IntSummaryStatistics spread =
                    plan.getBrokersList().stream().mapToInt(count).summaryStatistics();
            assertThat(spread.getMax() - spread.getMin())
                    .as("%s", plan.getBrokersList())
                    .isLessThanOrEqualTo(1);
        }
        // Every broker must come up to the lower share, and down to the higher.
        int[] loads = plan.getBrokersList().stream()
                .mapToInt(PlanPreview.Load::getReplicasBefore)
                .toArray();
        double share = IntStream.of(loads).average().orElseThrow();
        int bound = Math.max(
                IntStream.of(loads)
                        .map(load -> Math.max(0, (int) Math.floor(share) - load))
                        .sum(),
                IntStream.of(loads)
                        .map(load -> Math.max(0, load - (int) Math.ceil(share)))
                        .sum());
        assertThat(plan.getCopies()).isBetween(bound, (int) (bound * 1.05));
    }

    @Test
    void threeBrokersJoinSixWithTenThousandPartitionsAndGetAShareOfEveryTopic() {
        Cluster cluster = grown(3, 6, 3, 100, 100, 3, 1);
        assertEvenWithFewestCopies(Planner.preview(cluster.tip, REBALANCE));
        List<PlannedMove> moves = moves(cluster, REBALANCE);
        assertThat(moves).isEqualTo(moves(cluster, REBALANCE));
        assertThat(moves.stream()
                        .filter(move -> move.to().contains(8))
                        .collect(Collectors.groupingBy(PlannedMove::topicId, Collectors.counting()))
                        .values())
                .hasSize(100)
                .allMatch(share -> share > 20 && share < 50);
    }

    @Property(tries = 60, seed = "1")
    void withRacksOfOneSizeARebalanceEndsEvenAndSpread(
            @ForAll @IntRange(min = 1, max = 4) int racks,
            @ForAll @IntRange(min = 1, max = 3) int factor,
            @ForAll @IntRange(min = 1, max = 3) int addedPerRack,
            @ForAll long seed) {
        Cluster cluster = grown(racks, 3 * racks, addedPerRack * racks, 7, 40 + Math.floorMod(seed, 50), factor, seed);
        assertEvenWithFewestCopies(Planner.preview(cluster.tip, REBALANCE));
        assertThat(moves(cluster, REBALANCE)).allSatisfy(move -> {
            assertThat(move.to().asList()).hasSize(factor).doesNotHaveDuplicates();
            assertThat(move.to().stream().map(id -> id % racks).distinct().count())
                    .isEqualTo(Math.min(racks, factor));
        });
    }

    @Test
    void racksComeBeforeEvenness() {
        Cluster cluster = grown(3, 3, 1, 1, 30, 3, 1);
        assertThat(Planner.preview(cluster.tip, REBALANCE).getBrokersList())
                .extracting(PlanPreview.Load::getReplicasAfter)
                .containsExactly(15, 30, 30, 15);
    }

    @Test
    void aRebalanceSpreadsOntoANewRack() {
        Cluster cluster = grown(1, 4, 0, 1, 20, 2, 1);
        cluster.start(9, "other");
        assertThat(moves(cluster, REBALANCE))
                .hasSize(20)
                .allMatch(move -> move.to().contains(9));
    }

    @Test
    void aDrainCopiesOnlyWhatItMustAndKeepsToTheRack() {
        Cluster cluster = grown(3, 9, 0, 3, 30, 3, 1);
        PlanPreview plan =
                Planner.preview(cluster.tip, PlanGoal.newBuilder().addDrain(0).build());
        assertThat(plan.getCopies()).isEqualTo(plan.getPartitions()).isEqualTo(30);
        assertThat(plan.getBrokersList())
                .extracting(PlanPreview.Load::getReplicasAfter)
                .containsExactly(0, 30, 30, 45, 30, 30, 45, 30, 30);
    }
}
