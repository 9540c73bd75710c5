package io.quorate.controller;

import static io.quorate.metadata.Partition.NO_LEADER;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Partition;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepsTest {
    private static final int BATCH = 4;

    private final Cluster cluster = new Cluster(BATCH, 1).start(1, 2, 3);

    @Test
    void theNextReplicaInOrderLeadsWhateverTheOrderOfTheIsr() {
        cluster.assign("t", 1, 1, 2, 3);
        cluster.alterIsr(1, List.of(cluster.isrChange("t", 0, List.of(3, 2, 1))));

        evict(1);

        assertFirst(2, List.of(3, 2), 1, 2);
    }

    @Test
    void losingAFollowerKeepsTheLeaderAndItsEpoch() {
        cluster.assign("t", 1, 1, 2, 3);
        evict(2);

        assertFirst(1, List.of(1, 3), 0, 1);
    }

    @Test
    void theLastMemberStaysInTheIsrAndOnlyItsReturnEndsTheOutage() {
        cluster.assign("t", 1, 1, 2);
        evict(2);
        evict(1);
        assertFirst(NO_LEADER, List.of(1), 1, 2);

        bringBack(2);
        assertFirst(NO_LEADER, List.of(1), 1, 2);
        bringBack(1);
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

    @ParameterizedTest
    @CsvSource({"1, 2, 3", "3, 2, 1", "1, 3, 2", "2, 3, 1"})
    void ofMembersFencedMidSweepTheLastToGoIsKept(int first, int second, int last) {
        cluster.assign("t", 3 * BATCH, 1, 2, 3);
        cluster.fence(first);
        cluster.chore();
        cluster.fence(second);
        cluster.fence(last);
        cluster.askToShutDown(first);
        cluster.failOver();

        cluster.settle();

        assertAll(NO_LEADER, last);
    }

    @Test
    void ofSessionsThatExpireTogetherTheLastHeardIsKept() {
        cluster.assign("t", 1, 1, 2, 3);
        cluster.pass(1, 2);
        cluster.pass(Cluster.SESSION_MS);

        cluster.settle();

        assertAll(NO_LEADER, 2);
    }

    @Test
    void aLeaderThatIsShuttingDownOutlastsAFollowerThatIsFencedMeanwhile() {
        cluster.assign("t", 1, 1, 2);
        cluster.askToShutDown(1);

        evict(2);

        assertAll(NO_LEADER, 1);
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
        assertAll(2, 2);
    }

    @Test
    void o1ABatchIsBoundedByBytesToo() {
        Cluster large = new Cluster(Integer.MAX_VALUE, 1).start(1, 2);
        IntStream.range(0, 12).forEach(i -> large.assign("t" + i, 10_000, 1, 2));
        large.fence(1);

        assertThat(large.settle()).hasSize(2);
        assertThat(large.tip.leaderCount(2)).isEqualTo(120_000);
    }

    @Test
    void aWalkThatFindsNothingToDoStillPausesBetweenBatches() {
        IntStream.range(0, Sweeps.MAX_TOPICS_PER_BATCH).forEach(i -> cluster.assign("other" + i, 1, 3));
        cluster.assign("t", 1, 1, 2);
        cluster.fence(1);

        assertThat(cluster.settle()).containsExactly(Cause.EVICTION_SWEEP, Cause.EVICTION_SWEEP);
        assertFirst(2, List.of(2), 1, 1);
    }

    @Test
    void fencingSupersedesElectionsUnderWay() {
        cluster.assign("t", 3 * BATCH, 1);
        evict(1);
        cluster.heartbeat(cluster.beat(1));
        assertThat(cluster.chore()).isEqualTo(Cause.ELECTION_SWEEP);
        assertThat(cluster.tip.leaderCount(1)).isEqualTo(BATCH);

        evict(1);

        assertAll(NO_LEADER, 1);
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

    private void evict(int brokerId) {
        cluster.fence(brokerId);
        cluster.settle();
    }

    private void bringBack(int brokerId) {
        cluster.heartbeat(cluster.beat(brokerId));
        cluster.settle();
    }

    private void assertFirst(int leader, List<Integer> isr, int leaderEpoch, int partitionEpoch) {
        assertThat(cluster.first("t"))
                .extracting(Partition::leader, p -> p.isr().asList(), Partition::leaderEpoch, Partition::partitionEpoch)
                .containsExactly(leader, isr, leaderEpoch, partitionEpoch);
    }

    private void assertAll(int leader, int onlyIsrMember) {
        assertThat(cluster.partitions()).extracting(Partition::leader).containsOnly(leader);
        assertThat(cluster.partitions()).extracting(Partition::isr).containsOnly(ImmutableIntArray.of(onlyIsrMember));
    }
}
