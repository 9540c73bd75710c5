package io.quorate.controller;

import static io.quorate.metadata.Partition.NO_LEADER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.primitives.Ints;
import io.quorate.metadata.Partition;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SweepsTest {
    private static final int BATCH = 4;

    private final Cluster cluster = new Cluster(BATCH, 1).start(1, 2, 3);

    @Test
    void theNextReplicaInOrderLeadsWhateverTheOrderOfTheIsr() {
        cluster.assign("t", 1, 1, 2, 3);
        cluster.alterIsr(1, List.of(cluster.isrChange("t", 0, List.of(3, 2, 1))));

        cluster.evict(1);

        assertFirst(2, List.of(3, 2), 1, 2);
    }

    @Test
    void losingAFollowerKeepsTheLeaderAndItsEpoch() {
        cluster.assign("t", 1, 1, 2, 3);
        cluster.evict(2);

        assertFirst(1, List.of(1, 3), 0, 1);
    }

    @Test
    void onlyTheReturnOfTheLastMemberEndsAnOutage() {
        cluster.assign("t", 1, 1, 2);
        cluster.evict(2);
        cluster.evict(1);
        assertFirst(NO_LEADER, List.of(), 1, 2);

        cluster.bringBack(2);
        assertFirst(NO_LEADER, List.of(), 1, 2);
        cluster.bringBack(1);
        assertFirst(1, List.of(1), 2, 3);
    }

    @Test
    void c2ABrokerThatIsFencedOrShuttingDownIsPassedOverBeforeItsOwnSweep() {
        cluster.start(4).assign("t", 1, 1, 2, 3, 4);
        cluster.assign("u", 1, 3);
        cluster.fence(1);
        cluster.fence(2);
        cluster.askToShutDown(3);

        cluster.chore();

        assertFirst(4, List.of(4), 1, 1);
    }

    /** The logged ISR held until the sweep came, so nothing was acknowledged that any of its members lacks. */
    @Test
    void membersThatAllGoBeforeTheSweepComesAreAllEligible() {
        cluster.assign("t", 3 * BATCH, 1, 2, 3);
        cluster.askToShutDown(1);
        cluster.fence(2);
        cluster.fence(3);
        cluster.chore();
        cluster.failOver();

        cluster.settle();

        assertAll("offline eligible [1, 2, 3]");
    }

    @Test
    void o1AnEvictionTakesBoundedBatchesAndEndsAcrossFailovers() {
        cluster.assign("t", 5 * BATCH + 1, 1, 2);
        cluster.fence(1);
        int start = cluster.log.size();

        while (cluster.chore() != null) {
            cluster.failOver();
        }

        assertThat(cluster.log.subList(start, cluster.log.size()))
                .extracting(Batch::getRecordsCount)
                .containsExactly(4, 4, 4, 4, 4, 2);
        assertAll("leader 2 isr [2]");
    }

    @Test
    void o1ABatchIsBoundedByBytesToo() {
        int[] ids = IntStream.range(0, 20).map(i -> Integer.MAX_VALUE - i).toArray();
        Cluster large = new Cluster(Integer.MAX_VALUE, 1).start(ids);
        IntStream.range(0, 5)
                .forEach(i -> large.assign("t" + i, 5_000, Ints.asList(ids).toArray(Integer[]::new)));
        large.fence(ids[0]);

        assertThat(large.settle()).hasSize(2);
        assertThat(large.tip.leaderCount(ids[1])).isEqualTo(25_000);
    }

    @Test
    void aWalkThatFindsNothingToDoStillPausesBetweenBatches() {
        IntStream.range(0, 10).forEach(i -> cluster.assign("other" + i, Walk.MAX_LOOKS_PER_STEP / 10, 3));
        cluster.assign("t", 1, 1, 2);
        cluster.fence(1);

        assertThat(cluster.settle()).containsExactly(Cause.EVICTION_SWEEP, Cause.EVICTION_SWEEP);
        assertFirst(2, List.of(2), 1, 1);
    }

    @Test
    void fencingSupersedesElectionsUnderWay() {
        cluster.assign("t", 3 * BATCH, 1);
        cluster.evict(1);
        cluster.heartbeat(cluster.beat(1));
        assertThat(cluster.chore()).isEqualTo(Cause.ELECTION_SWEEP);
        assertThat(cluster.tip.leaderCount(1)).isEqualTo(BATCH);

        cluster.evict(1);

        assertAll("offline eligible [1]");
    }

    @Test
    void aSweepCopesWithTopicsThatComeAndGo() {
        cluster.assign("t", 2 * BATCH, 1, 2, 3);
        cluster.assign("u", BATCH, 1, 2, 3);
        cluster.fence(1);
        cluster.chore();
        cluster.delete(DeleteTopic.newBuilder().setName("t"));
        cluster.create("t", BATCH, 3);

        cluster.settle();

        assertThat(cluster.partitions())
                .allSatisfy(partition -> assertThat(partition.isr().asList()).containsExactlyInAnyOrder(2, 3));
    }

    private void assertFirst(int leader, List<Integer> isr, int leaderEpoch, int partitionEpoch) {
        assertThat(cluster.first("t"))
                .extracting(Partition::leader, p -> p.isr().asList(), Partition::leaderEpoch, Partition::partitionEpoch)
                .containsExactly(leader, isr, leaderEpoch, partitionEpoch);
    }

    private void assertAll(String description) {
        assertThat(cluster.describe("t")).isEqualTo(description);
        assertThat(cluster.partitions())
                .extracting(Partition::leader, Partition::isr, Partition::eligible)
                .containsOnly(tuple(
                        cluster.first("t").leader(),
                        cluster.first("t").isr(),
                        cluster.first("t").eligible()));
    }
}
