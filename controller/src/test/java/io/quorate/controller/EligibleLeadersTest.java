package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static io.quorate.metadata.ConfigResources.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.Partition;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Reason;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.Sweep;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EligibleLeadersTest {
    private static final ConfigResource TOPIC = ConfigResources.topic("t");

    private final Cluster cluster = new Cluster(2, 1).start(1, 2, 3);

    @BeforeEach
    void writesNeedTwoOfThreeReplicas() {
        cluster.configure(CLUSTER, "min.insync.replicas=2");
        cluster.assign("t", 5, 1, 2, 3);
    }

    @Test
    void aReplicaIsEligibleIfItLeftAnIsrThatThenTookNoWrites() {
        cluster.evict(3);
        assertState("leader 1 isr [1, 2]");
        cluster.setIsr("t", 1);
        assertState("leader 1 isr [1] eligible [2]");

        cluster.bringBack(3);
        cluster.setIsr("t", 1, 3);
        assertState("leader 1 isr [1, 3]");
    }

    @Test
    void anEligibleReplicaLeadsCleanlyOnceTheIsrIsEmpty() {
        cluster.evict(3, 2, 1);
        assertState("offline eligible [2, 1]");
        assertThat(cluster.first("t").lastLeader()).isEqualTo(1);

        cluster.bringBack(3);
        assertState("offline eligible [2, 1]");
        cluster.bringBack(2);
        assertState("leader 2 isr [2] eligible [1]");
        assertThat(cluster.first("t").lastLeader()).isEqualTo(Partition.NO_LEADER);
    }

    @Test
    void theMinimumIsAtMostThePartitionsOwnReplicaCount() {
        cluster.configure(TOPIC, "min.insync.replicas=9");
        cluster.setIsr("t", 1, 2);
        assertState("leader 1 isr [1, 2] eligible [3]");

        cluster.setIsr("t", 1, 2, 3);
        assertState("leader 1 isr [1, 2, 3]");
    }

    @Test
    void aCleanRestartStaysEligible() {
        cluster.evict(3, 2, 1);
        cluster.restart(2, true);

        cluster.bringBack(2);

        assertState("leader 2 isr [2] eligible [1]");
    }

    @Test
    void anUncleanRestartIsHeldBackUntilItHasLeftEveryList() {
        cluster.evict(3, 2, 1);
        cluster.restart(2, false);

        while (cluster.tip.broker(2).sweep() == Sweep.UNCLEAN_RESTART) {
            assertThat(cluster.heartbeat(cluster.beat(2)).getFenced()).isTrue();
            cluster.failOver();
            assertRefused(cluster.register(cluster.registration(2)), Reason.BUSY);
            cluster.chore();
        }
        cluster.bringBack(2);

        assertThat(cluster.partitions())
                .extracting(Partition::leader, Partition::eligible)
                .containsOnly(tuple(-1, ImmutableIntArray.of(1)));
    }

    @Test
    void anEpochOlderThanTheLastIsNoProofOfACleanShutdown() {
        long older = cluster.epochOf(2);
        cluster.evict(2);
        cluster.restart(2, true);
        cluster.askToShutDown(2);

        cluster.register(cluster.registration(2).setPreviousEpoch(older));

        assertThat(cluster.tip.broker(2).sweep()).isEqualTo(Sweep.UNCLEAN_RESTART);
    }

    @Test
    void theLastLeaderIsElectedOnlyOnceNoEligibleReplicaIsLeft() {
        cluster.evict(3, 2, 1);
        cluster.restart(1, false);
        cluster.settle();
        cluster.bringBack(1, 3);
        assertState("offline eligible [2]");

        cluster.restart(2, false);
        cluster.settle();

        assertState("leader 1 isr [1] recovering");
    }

    @Test
    void loweringATopicsMinimumClearsItsListsInTheSameBatch() {
        cluster.evict(3, 2);
        int epoch = cluster.first("t").partitionEpoch();

        cluster.configure(TOPIC, "min.insync.replicas=1");

        assertThat(cluster.partitions()).allMatch(p -> p.eligible().isEmpty() && p.partitionEpoch() == epoch + 1);
    }

    @Test
    void loweringTheClustersMinimumVoidsListsAtOnceAndClearsThemByASweep() {
        cluster.evict(3, 2);
        cluster.bringBack(2);
        cluster.configure(CLUSTER, "min.insync.replicas=1");
        assertRefused(cluster.configure(CLUSTER, "min.insync.replicas=2"), Reason.BUSY);
        assertRefused(cluster.configure(TOPIC, "min.insync.replicas=2"), Reason.BUSY);

        cluster.fence(1);
        cluster.failOver();

        assertThat(cluster.settle()).startsWith(Cause.EVICTION_SWEEP).endsWith(Cause.CONFIG_SWEEP);
        assertState("offline eligible [1]");
        resultOf(cluster.configure(CLUSTER, "min.insync.replicas=2"));
    }

    @Test
    void loweringTheMinimumDuringAnOutageLeavesTheWayBackOpen() {
        cluster.evict(3, 2, 1);
        cluster.configure(CLUSTER, "min.insync.replicas=1");
        cluster.settle();

        cluster.bringBack(2);

        assertState("leader 2 isr [2]");
    }

    @Test
    void theClusterAlwaysHasAMinimumAndNoBrokerHasItsOwn() {
        assertRefused(cluster.configure(ConfigResources.broker(1), "min.insync.replicas=2"), Reason.INVALID_CONFIG);
        assertRefused(cluster.configure(CLUSTER, "min.insync.replicas"), Reason.INVALID_CONFIG);
        assertRefused(cluster.configure(Cluster.edits(CLUSTER).setUnsetOthers(true)), Reason.INVALID_CONFIG);
    }

    @Test
    void anUncleanRestartAlsoLeavesTheListOfAPartitionThatHasALeader() {
        cluster.evict(3, 2);
        assertState("leader 1 isr [1] eligible [2]");

        cluster.restart(2, false);
        cluster.settle();

        assertState("leader 1 isr [1]");
    }

    @Test
    void consentEndsAnOutageInWhichNobodyIsEligible() {
        cluster.evict(3, 2, 1);
        List.of(1, 2).forEach(id -> cluster.restart(id, false));
        cluster.settle();
        cluster.bringBack(3);
        assertState("offline");

        cluster.configure(TOPIC, "unclean.leader.election.enable=true");

        assertState("leader 3 isr [3] recovering");
    }

    @Test
    void eachChangeOfTheClustersMinimumIsSweptFromTheStart() {
        cluster.configure(CLUSTER, "min.insync.replicas=3");
        cluster.settle();
        cluster.evict(3);
        assertState("leader 1 isr [1, 2] eligible [3]");

        cluster.configure(CLUSTER, "min.insync.replicas=2");
        cluster.settle();

        assertState("leader 1 isr [1, 2]");
    }

    private void assertState(String description) {
        assertThat(cluster.describe("t")).isEqualTo(description);
    }
}
