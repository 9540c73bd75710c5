package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.PartitionReassigned;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.ReassignPartition;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReassignmentsTest {
    private final Cluster cluster = new Cluster().start(1, 2, 3, 4, 5);

    @BeforeEach
    void createTopic() {
        cluster.assign("t", 1, 1, 2, 3);
    }

    @Test
    void aMoveCompletesWhenTheLastNewReplicaIsInSync() {
        PartitionReassigned started = resultOf(move(5, 4, 1)).getPartitionReassigned();
        assertThat(List.of(started.getReplicasList(), started.getAddingList(), started.getRemovingList()))
                .containsExactly(List.of(5, 4, 1, 2, 3), List.of(4, 5), List.of(2, 3));
        assertThat(cluster.tip.topic("t").replicationFactor()).isEqualTo(3);
        assertThat(move(5, 4, 1)).isInstanceOf(Decision.Unchanged.class);

        cluster.setIsr("t", 1, 2, 3, 4);
        assertState("leader 1 isr [1, 2, 3, 4] adding [4, 5] removing [2, 3]", 0, 5, 4, 1, 2, 3);
        assertThat(cluster.setIsr("t", 1, 2, 3, 4, 5)).isEmpty();
        assertState("leader 1 isr [1, 4, 5]", 1, 5, 4, 1);
    }

    @Test
    void aLeaderThatCompletesItsOwnRemovalIsToldSo() {
        move(4, 2, 3);

        assertThat(cluster.setIsr("t", 1, 2, 3, 4)).containsExactly(Reason.NEW_LEADER_ELECTED);
        assertState("leader 4 isr [2, 3, 4]", 1, 4, 2, 3);
    }

    @Test
    void aNewOrderAppliesAtOnceAndKeepsTheLeader() {
        move(3, 2, 1);

        assertState("leader 1 isr [1, 2, 3]", 0, 3, 2, 1);
    }

    @Test
    void fewerReplicasWaitForTheWholeTarget() {
        cluster.setIsr("t", 1, 2);
        move(2, 3);
        assertState("leader 1 isr [1, 2] removing [1]", 0, 2, 3, 1);

        move(2);
        assertState("leader 2 isr [2]", 1, 2);
    }

    @Test
    void aMoveCompletesInAnElectionToo() {
        cluster.assign("u", 1, 1);
        cluster.evict(1);
        cluster.reassign(ReassignPartition.newBuilder().setTopic("u").setTarget(Cluster.replicas(2)));
        assertThat(cluster.describe("u")).isEqualTo("offline eligible [1] adding [2] removing [1]");

        cluster.elect(ElectLeaders.newBuilder().setUnclean(true));

        assertThat(cluster.describe("u")).isEqualTo("leader 2 isr [2] recovering");
    }

    @Test
    void cancellingDropsWhatWasBeingAdded() {
        assertRefused(cancel(), Reason.NO_REASSIGNMENT_IN_PROGRESS);
        move(4, 5, 3);
        cluster.setIsr("t", 1, 2, 3, 4);

        resultOf(cancel());

        assertState("leader 1 isr [1, 2, 3]", 1, 3, 1, 2);
    }

    @Test
    void cancellingNeedsConsentIfOnlyNewReplicasHaveTheData() {
        move(4, 5, 3);
        cluster.setIsr("t", 1, 4);
        cluster.evict(1);
        assertRefused(cancel(), Reason.INVALID_REPLICA_ASSIGNMENT);

        cluster.configure(ConfigResources.topic("t"), "unclean.leader.election.enable=true");
        resultOf(cancel());
        assertState("leader 3 isr [3] recovering", 2, 3, 1, 2);
    }

    @Test
    void cancellingDuringAnOutageNeedsNoConsentIfAnOldReplicaIsEligible() {
        move(4, 2, 3);
        cluster.evict(3, 2, 1);

        resultOf(cancel());

        assertState("offline eligible [1]", 2, 2, 3, 1);
    }

    @Test
    void aNewTargetReplacesTheOldAndMayUndoIt() {
        cluster.evict(4);
        move(1, 2, 4);

        move(1, 2, 5);
        assertState("leader 1 isr [1, 2, 3] adding [5] removing [3]", 1, 1, 2, 5, 3);
        move(1, 2, 3);
        assertState("leader 1 isr [1, 2, 3]", 2, 1, 2, 3);
    }

    @Test
    void aReplacedTargetsReplicaThatIsInSyncStaysUntilTheEnd() {
        move(1, 4, 5);
        cluster.setIsr("t", 1, 4);

        move(1, 2, 5);

        assertState("leader 1 isr [1, 4] adding [5] removing [3, 4]", 0, 1, 2, 5, 3, 4);
    }

    @Test
    void aBadRequestIsRefused() {
        List.of(move(), move(1, 1), move(1, 9), move(-1))
                .forEach(decision -> assertRefused(decision, Reason.INVALID_REPLICA_ASSIGNMENT));
        assertRefused(move(IntStream.range(0, 257).boxed().toArray(Integer[]::new)), Reason.POLICY_VIOLATION);
        assertRefused(cluster.reassign(request()), Reason.INVALID_REQUEST);
        assertRefused(cluster.reassign(request().setCancel(false)), Reason.INVALID_REQUEST);
        assertRefused(cluster.reassign(request().setPartition(1).setCancel(true)), Reason.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(
                cluster.reassign(request().setTarget(Cluster.replicas(1, 2)).setKeepReplicationFactor(true)),
                Reason.INVALID_REPLICATION_FACTOR);
    }

    @Test
    void aMoveThatOnlyAddsCompletesToo() {
        move(1, 2, 3, 4);

        cluster.setIsr("t", 1, 2, 3, 4);

        assertState("leader 1 isr [1, 2, 3, 4]", 0, 1, 2, 3, 4);
    }

    @Test
    void aSwapWaitsOnlyForItsNewReplica() {
        move(1, 3, 4);

        cluster.setIsr("t", 1, 2, 4);

        assertState("leader 1 isr [1, 4]", 1, 1, 3, 4);
    }

    @Test
    void cancellingNeedsConsentIfNoCopyIsCompleteAndTheLastLeaderWasNew() {
        move(4, 5, 3);
        cluster.setIsr("t", 1, 4);
        cluster.evict(1, 4);
        cluster.restart(4, false);
        cluster.settle();

        assertThat(cluster.describe("t")).isEqualTo("offline adding [4, 5] removing [1, 2]");
        assertRefused(cancel(), Reason.INVALID_REPLICA_ASSIGNMENT);
    }

    @Test
    void o1TheReplicasThatAMoveRemovesCountTowardTheLimit() {
        Integer[] target = IntStream.range(10, 10 + Limits.MAX_REPLICAS_PER_PARTITION)
                .boxed()
                .toArray(Integer[]::new);
        List.of(target).forEach(id -> cluster.register(cluster.registration(id)));

        assertRefused(move(target), Reason.POLICY_VIOLATION);
    }

    private static ReassignPartition.Builder request() {
        return ReassignPartition.newBuilder().setTopic("t");
    }

    private Decision move(Integer... target) {
        return cluster.reassign(request().setTarget(Cluster.replicas(target)));
    }

    private Decision cancel() {
        return cluster.reassign(request().setCancel(true));
    }

    private void assertState(String description, int leaderEpoch, Integer... replicas) {
        assertThat(cluster.describe("t")).isEqualTo(description);
        assertThat(cluster.first("t").replicas().asList()).containsExactly(replicas);
        assertThat(cluster.first("t").leaderEpoch()).isEqualTo(leaderEpoch);
    }
}
