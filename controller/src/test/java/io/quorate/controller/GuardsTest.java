package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.ImageChunks;
import io.quorate.metadata.ImageLoader;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Reason;
import org.junit.jupiter.api.Test;

class GuardsTest {
    private final Cluster cluster = new Cluster().start(1, 2, 3);

    @Test
    void aCordonedBrokerKeepsWhatItHasAndGetsNothingNewEvenAfterARestart() {
        cluster.assign("old", 1, 1, 2);
        cluster.assign("other", 1, 2);
        resultOf(cluster.write("cordon_broker { broker_id: 1 cordoned: true }"));
        cluster.evict(1);
        cluster.restart(1, true);
        cluster.bringBack(1);
        cluster.create("new", 10, 2);
        assertThat(cluster.tip.replicaCount(1)).isEqualTo(1);
        assertRefused(
                cluster.write("create_topic { name: 'a' assignments { brokers: 1 } }"),
                Reason.INVALID_REPLICA_ASSIGNMENT);
        assertRefused(
                cluster.write("reassign_partition { topic: 'other' target { brokers: 1 } }"),
                Reason.INVALID_REPLICA_ASSIGNMENT);
        resultOf(cluster.write("reassign_partition { topic: 'old' target { brokers: [1, 3] } }"));
        assertRefused(cluster.write("unregister_broker { broker_id: 1 }"), Reason.BROKER_NOT_EMPTY);
    }

    @Test
    void aProtectedTopicIsNotDeletedByNameOrById() {
        resultOf(cluster.write("create_topic { name: 't' protected: true }"));
        assertRefused(cluster.write("delete_topic { name: 't' }"), Reason.POLICY_VIOLATION);
        assertRefused(
                cluster.write("delete_topic { id: '"
                        + Uuids.toText(cluster.tip.topic("t").id()) + "' }"),
                Reason.POLICY_VIOLATION);
        resultOf(cluster.write("protect_topic { topic: 't' }"));
        resultOf(cluster.write("delete_topic { name: 't' }"));
    }

    @Test
    void aSnapshotKeepsGuardsAndAPlanInFlight() {
        resultOf(cluster.write("create_topic { name: 't' protected: true assignments { brokers: 1 } }"));
        resultOf(cluster.write("start_plan { goal { drain: 1 } }"));
        for (int step = 0; step < 3; step++) {
            cluster.pass(100, 1, 2, 3);
            cluster.settle();
        }
        assertThat(cluster.tip.standing().moves()).hasSize(1);
        var loader = new ImageLoader();
        ImageChunks.of(cluster.tip).forEachRemaining(loader::add);
        assertThat(loader.finish()).isEqualTo(cluster.tip);
    }

    @Test
    void aBrokerIsNotSafeToStopIfAPartitionWouldGoOfflineOrBelowItsMinimum() {
        cluster.assign("lone", 2, 1);
        cluster.assign("strict", 1, 1, 2, 3);
        cluster.configure(ConfigResources.topic("strict"), "min.insync.replicas=2");
        assertThat(BrokerStops.check(cluster.tip, 2, _ -> true).getSafe()).isTrue();
        // Not yet swept out of the in-sync set.
        cluster.fence(3);
        assertThat(BrokerStops.check(cluster.tip, 2, _ -> true).getSafe()).isFalse();
        assertThat(BrokerStops.check(cluster.tip, 1, "strict"::equals).getReasonsList())
                .containsExactly(
                        "2 partitions would go offline.",
                        "1 partition would be below min.insync.replicas.",
                        "strict 0 would have 1 in sync, and needs 2.");
    }
}
