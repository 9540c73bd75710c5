package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.Broker;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.PlanStatuses;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.Reason;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlansTest {
    private final Cluster cluster = new Cluster().start(1, 2, 3, 4);

    private PlanStatus status() {
        return PlanStatuses.of(cluster.tip);
    }

    /** Lets that much time pass, with or without new replicas catching up. */
    private void run(long ms, boolean copying) {
        for (long left = ms; left > 0; left -= 100) {
            cluster.pass(
                    100,
                    cluster.tip.brokers().stream()
                            .filter(Broker::active)
                            .mapToInt(Broker::id)
                            .toArray());
            cluster.settle();
            if (copying) {
                cluster.catchUp();
            }
        }
    }

    private void finish() {
        run(20_000, true);
        assertThat(status().getState()).as("%s", status()).isEqualTo(PlanStatus.State.DONE);
        assertThat(status().getDone()).isEqualTo(status().getTotal());
    }

    @Test
    void aDrainKeepsToItsCapAndOutlastsFailovers() {
        cluster.assign("t", 30, 1, 2);
        resultOf(cluster.write("start_plan { goal { drain: 1 } moves_per_broker: 4 }"));
        for (int round = 0; round < 5; round++) {
            run(500, false);
            assertThat(cluster.tip.movingCount()).isEqualTo(4);
            assertThat(status().getStalled()).isFalse();
            cluster.catchUp();
            cluster.failOver();
        }
        finish();
        assertThat(status().getDone()).isEqualTo(30);
        assertThat(List.of(1, 2, 3, 4)).extracting(cluster.tip::replicaCount).containsExactly(0, 30, 15, 15);
        assertThat(cluster.partitions())
                .allMatch(
                        partition -> partition.leader() == partition.replicas().get(0));
        assertThat(cluster.tip.broker(1).cordoned()).isTrue();
    }

    @Test
    void oneRunsAtATimeAndTheSameOneIsJoined() {
        cluster.assign("t", 1, 1, 2);
        long id = resultOf(cluster.write("start_plan { goal { drain: 1 } }"))
                .getPlanStarted()
                .getId();
        assertThat(resultOf(cluster.write("start_plan { goal { drain: 1 drain: 1 } }"))
                        .getPlanStarted()
                        .getId())
                .isEqualTo(id);
        assertRefused(cluster.write("start_plan { goal { rebalance: true } }"), Reason.PLAN_UNDER_WAY);
        assertRefused(cluster.write("cordon_broker { broker_id: 1 }"), Reason.PLAN_UNDER_WAY);
    }

    @Test
    void aGoalMustMakeSense() {
        cluster.assign("t", 1, 1, 2);
        assertRefused(cluster.write("start_plan {}"), Reason.INVALID_REQUEST);
        assertRefused(cluster.write("start_plan { goal { drain: 9 } }"), Reason.BROKER_ID_NOT_REGISTERED);
        assertRefused(
                cluster.write("start_plan { goal { factors { topic: 't' replication_factor: 5 } } }"),
                Reason.INVALID_REPLICATION_FACTOR);
        assertRefused(cluster.write("start_plan { goal { rebalance: true } throttle: -1 }"), Reason.INVALID_REQUEST);
        assertRefused(cluster.write("cancel_plan {}"), Reason.NO_REASSIGNMENT_IN_PROGRESS);
    }

    @Test
    void cancellingPutsBackWhatIsInFlightAndClearsOnlyItsOwnThrottles() {
        cluster.assign("t", 1, 1, 2);
        cluster.assign("own", 1, 1, 2);
        cluster.configure(ConfigResources.topic("own"), TopicKeys.THROTTLED_LEADERS + "=*");
        resultOf(cluster.write("start_plan { goal { drain: 1 } throttle: 5000 }"));
        run(500, false);
        assertThat(cluster.tip.topic("t").configs())
                .containsEntry(TopicKeys.THROTTLED_LEADERS, "0:1,0:2")
                .containsEntry(
                        TopicKeys.THROTTLED_FOLLOWERS,
                        "0:" + cluster.first("t").adding().get(0));
        assertThat(cluster.tip.brokerConfigs(1)).containsEntry("leader.replication.throttled.rate", "5000");

        resultOf(cluster.write("cancel_plan {}"));
        cluster.failOver();
        run(500, false);
        assertThat(status().getState()).isEqualTo(PlanStatus.State.CANCELLED);
        assertThat(cluster.partitions())
                .allMatch(partition -> partition.replicas().asList().equals(List.of(1, 2)));
        assertThat(cluster.tip.topic("t").configs()).isEmpty();
        assertThat(cluster.tip.topic("own").configs()).isEqualTo(Map.of(TopicKeys.THROTTLED_LEADERS, "*"));
        assertThat(cluster.tip.configuredBrokers()).isEmpty();
    }

    @Test
    void itWaitsForATargetThatIsDownUntilThatIsCordoned() {
        cluster.assign("t", 4, 1, 2);
        resultOf(cluster.write("start_plan { goal { drain: 1 } }"));
        run(500, false);
        cluster.evict(4);
        run(1000, true);
        assertThat(status().getStalled()).isTrue();
        assertThat(status().getWaitingForList()).containsExactly("Broker 4 is down, and is needed for 2 partitions.");
        resultOf(cluster.write("cordon_broker { broker_id: 4 cordoned: true }"));
        finish();
        assertThat(cluster.tip.replicaCount(3)).isEqualTo(4);
    }

    @Test
    void itWaitsForAnOfflinePartitionAndForEnoughBrokers() {
        cluster.assign("lone", 1, 1);
        cluster.assign("wide", 1, 1, 2, 3, 4);
        cluster.evict(1);
        resultOf(cluster.write("start_plan { goal { drain: 1 } }"));
        run(1000, true);
        assertThat(status().getWaitingFor(0)).contains("needs 4 replicas");
        cluster.start(5);
        run(7000, true);
        assertThat(status().getWaitingFor(0)).contains("no leader");
        cluster.bringBack(1);
        finish();
    }

    @Test
    void undoingAMoveKeepsANewReplicaThatIsTheOnlyLiveCopy() {
        resultOf(cluster.write("cordon_broker { broker_id: 4 cordoned: true }"));
        cluster.assign("t", 1, 1);
        cluster.configure(ConfigResources.topic("t"), "min.insync.replicas=2");
        resultOf(cluster.write("start_plan { goal { factors { topic: 't' replication_factor: 3 } } }"));
        run(500, false);
        cluster.setIsr("t", 1, 2);
        cluster.evict(3, 1);
        resultOf(cluster.write("cancel_plan {}"));
        run(500, false);
        assertThat(cluster.describe("t")).isEqualTo("leader 2 isr [2] eligible [1]");
    }

    @Test
    void aMoveThatIsHalfUndoneKeepsItsFactor() {
        cluster.start(5);
        cluster.assign("t", 1, 1, 2, 3);
        cluster.evict(2);
        resultOf(cluster.write("start_plan { goal { drain: [2, 3] } }"));
        run(500, false);
        cluster.setIsr("t", 1, 3, 4);
        resultOf(cluster.write("cancel_plan {}"));
        run(500, false);
        assertThat(cluster.first("t").replicas().asList()).containsExactly(1, 3, 4);
    }

    @Test
    void aLowerFactorDropsAReplicaThatDiedAfterItWasChosenToStay() {
        cluster.assign("t", 6, 1, 2, 3);
        resultOf(cluster.write("start_plan { goal { factors { topic: 't' replication_factor: 2 } } }"));
        cluster.pass(100, 1, 2, 3, 4);
        assertThat(cluster.chore()).as("while it plans").isNull();
        cluster.evict(2);
        finish();
        assertThat(cluster.partitions())
                .allMatch(partition -> Set.copyOf(partition.replicas().asList()).equals(Set.of(1, 3)));
    }

    @Test
    void anAutomaticDrainThatCannotEndGivesWayAndAnOperatorsDrainTakesOneOver() {
        cluster.assign("lone", 1, 1);
        cluster.assign("t", 1, 1, 2);
        cluster.evict(1);
        cluster.configure(
                ConfigResources.CLUSTER, "auto.replica.rebalance.enable=true", "auto.replica.rebalance.dead.seconds=5");
        run(9000, true);
        assertThat(status().getState()).isEqualTo(PlanStatus.State.CANCELLED);
        assertThat(status().getWaitingFor(0)).contains("no leader");
        assertThat(cluster.tip.replicaCount(1)).isEqualTo(1);

        while (!cluster.tip.standing().isPlanUnderWay()) {
            run(100, true);
        }
        resultOf(cluster.write("start_plan { goal { drain: 1 } }"));
        cluster.bringBack(1);
        finish();
        assertThat(cluster.tip.replicaCount(1)).isZero();
    }

    @Test
    void aFactorGoesUpAndDownAndALaterTopicOfTheSameNameIsLeftAlone() {
        cluster.create("t", 8, 1);
        for (int factor : List.of(3, 2)) {
            resultOf(
                    cluster.write("start_plan { goal { factors { topic: 't' replication_factor: " + factor + " } } }"));
            finish();
            assertThat(List.of(1, 2, 3, 4)).extracting(cluster.tip::inSyncCount).containsOnly(2 * factor);
        }
        resultOf(cluster.write("start_plan { goal { factors { topic: 't' replication_factor: 4 } } }"));
        run(500, false);
        resultOf(cluster.write("delete_topic { name: 't' }"));
        cluster.create("t", 1, 1);
        finish();
        assertThat(cluster.first("t").replicas().length()).isEqualTo(1);
    }

    @Test
    void onlyIfAskedToTheQuorumDrainsTheDeadAndUsesThemAgainWhenTheyReturn() {
        cluster.create("t", 12, 2);
        cluster.configure(
                ConfigResources.CLUSTER,
                "auto.replica.rebalance.dead.seconds=30",
                "auto.replica.rebalance.joined.seconds=1");
        cluster.evict(4);
        run(40_000, true);
        assertThat(status().getState()).isEqualTo(PlanStatus.State.NO_PLAN);
        cluster.bringBack(4);
        cluster.configure(ConfigResources.CLUSTER, "auto.replica.rebalance.enable=true");
        finish();

        cluster.evict(4);
        run(25_000, true);
        assertThat(cluster.tip.replicaCount(4)).isEqualTo(6);
        finish();
        assertThat(cluster.tip.replicaCount(4)).isZero();
        cluster.bringBack(4);
        finish();
        assertThat(List.of(1, 2, 3, 4)).extracting(cluster.tip::replicaCount).containsOnly(6);

        long offset = cluster.tip.offset();
        run(60_000, true);
        assertThat(cluster.tip.offset()).isEqualTo(offset);
        cluster.evict(3, 4);
        run(60_000, true);
        assertThat(cluster.tip.replicaCount(4))
                .as("with half of the brokers down")
                .isEqualTo(6);
    }
}
