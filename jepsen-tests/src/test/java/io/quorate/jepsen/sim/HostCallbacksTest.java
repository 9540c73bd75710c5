package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.quorate.broker.core.BrokerMemory;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.PartitionState;
import io.quorate.broker.host.Replica;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AwaitBrokers;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import io.quorate.transport.ConfigurationException;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a host is told, and when. */
class HostCallbacksTest {
    private HostedCluster cluster = new HostedCluster();

    @Test
    void leadsAndFollowsAsLeadershipMoves() {
        cluster.create("orders", 1, 1, 2);
        assertThat(cluster.host(1).heard).containsExactly("configure orders", "lead orders");
        assertThat(cluster.host(2).heard).containsExactly("configure orders", "follow orders");
        assertThat(cluster.host(3).heard).isEmpty();
        assertThat(stateOn(2).leader()).contains(new Replica(1, "broker1:1", cluster.epochOf(1), true));
        Leadership first = cluster.host(1).leadership;

        cluster.stop(1);
        assertThat(cluster.host(1).heard).endsWith("follow orders", "flush");
        assertThat(first.mayAcknowledge(first.required())).isFalse();
        assertThat(cluster.host(2).heard).endsWith("lead orders");
        assertThat(stateOn(2).leaderEpoch()).isEqualTo(1);
        assertThat(stateOn(2).isr()).containsExactly(2);
    }

    @Test
    void hearsOfEffectiveConfigsOnlyWhenTheyChange() {
        cluster.create("orders", 1, 1, 2);
        RecordingHost host = cluster.host(1);
        host.heard.clear();
        cluster.configure(ConfigResources.CLUSTER, "not.for.topics", "1");
        cluster.configure(ConfigResources.broker(2), "app.colour", "red");
        assertThat(host.heard).isEmpty();
        assertThat(host.brokerConfigs).containsEntry("not.for.topics", "1").doesNotContainKey("app.colour");

        cluster.configure(ConfigResources.broker(1), "app.colour", "blue");
        assertThat(host.topicConfigs).containsEntry("app.colour", "blue").containsEntry("cleanup.policy", "delete");

        cluster.configure(ConfigResources.topic("orders"), "min.insync.replicas", "5");
        assertThat(host.heard).containsExactly("configure orders", "configure orders", "lead orders");
        assertThat(stateOn(1).minIsr()).isEqualTo(2);
    }

    @Test
    void aReassignmentEndsWithADropOnceTheNewReplicaIsInSync() {
        cluster.create("orders", 1, 1, 2);
        cluster.write(Write.newBuilder()
                .setReassignPartition(ReassignPartition.newBuilder()
                        .setTopic("orders")
                        .setTarget(Replicas.newBuilder().addAllBrokers(List.of(2, 3)))));
        assertThat(cluster.host(3).heard).containsExactly("configure orders", "follow orders");

        cluster.host(1).leadership.reportInSync(3, cluster.epochOf(3));
        cluster.settle();
        assertThat(cluster.host(1).heard).endsWith("drop orders");
        assertThat(cluster.host(2).leadership.required()).containsExactlyInAnyOrder(2, 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"log", "snapshot", "restart"})
    void c5ATopicCreatedAgainIsADropAndThenANewTopic(String catchUp) {
        cluster = new HostedCluster(catchUp.equals("snapshot") ? 200 : 1 << 30);
        cluster.create("orders", 1, 1, 2);
        PartitionState old = stateOn(2);
        if (catchUp.equals("restart")) {
            cluster.stop(2);
        }
        cluster.host(2).heard.clear();
        cluster.network.cut("controller1", "broker2");
        cluster.network.blackhole("broker2");
        delete("orders");
        cluster.create("brief", 1, 1, 2);
        delete("brief");
        cluster.create("orders", 1, 1, 2);
        for (int i = 0; i < 10; i++) {
            cluster.configure(ConfigResources.CLUSTER, "filler", "x".repeat(500 + i));
        }

        cluster.network.heal();
        cluster.start(2);
        cluster.until(
                () -> cluster.broker(2).node.image().offset() == cluster.image().offset());
        cluster.settle();

        assertThat(cluster.host(2).heard)
                .startsWith("drop orders")
                .containsSubsequence("drop orders", "configure orders", "follow orders")
                .containsOnlyOnce("drop orders");
        assertThat(stateOn(2).id()).isNotEqualTo(old.id());
    }

    @Test
    void aSlowHostSkipsToTheLatestImageAndIsWaitedFor() {
        cluster.create("orders", 1, 1, 2);
        cluster.host(2).heard.clear();
        cluster.broker(2).hostThread.hung = true;
        for (int i = 0; i < 5; i++) {
            cluster.configure(ConfigResources.topic("orders"), "app.step", "" + i);
        }
        var waited = cluster.submit(Request.newBuilder()
                .setAwaitBrokers(
                        AwaitBrokers.newBuilder().setOffset(cluster.image().offset())));
        cluster.world.runFor(2000);
        assertThat(cluster.broker(2).node.image()).isEqualTo(cluster.image());
        assertThat(waited.get()).isNull();

        cluster.broker(2).hostThread.hung = false;
        cluster.until(() -> waited.get() != null);
        assertThat(waited.get().hasResult()).isTrue();
        assertThat(cluster.host(2).heard).containsExactly("configure orders", "configure orders");
        assertThat(cluster.host(2).topicConfigs).containsEntry("app.step", "4");
    }

    @Test
    void anAwaitedOffsetIsReportedWellBeforeTheNextRegularHeartbeat() {
        for (int i = 0; i < 5; i++) {
            long offset = cluster.image().offset() + 1;
            var written = cluster.submit(
                    Request.newBuilder().setWrite(HostedCluster.setting(ConfigResources.CLUSTER, "step", "" + i)));
            cluster.until(() -> written.get() != null);
            var waited = cluster.submit(Request.newBuilder()
                    .setAwaitBrokers(AwaitBrokers.newBuilder().setOffset(offset)));
            assertThat(cluster.world.runUntil(() -> waited.get() != null, 400)).isTrue();
        }
    }

    @Test
    void staysFencedUntilItsHostHasHeardOfItsRegistration() {
        cluster.stop(2);
        cluster.broker(2).start();
        cluster.until(() -> !cluster.image().broker(2).stopped());
        cluster.broker(2).hostThread.hung = true;
        cluster.world.runFor(3000);
        assertThat(cluster.image().broker(2).fenced()).isTrue();

        cluster.broker(2).hostThread.hung = false;
        cluster.until(() -> cluster.image().broker(2).active());
    }

    @Test
    void dropsNothingOnTheWordOfAQuorumThatMayNotBeItsOwn() {
        cluster.create("orders", 1, 1, 2);
        cluster.stop(2);
        BrokerMemory.Remembered own = cluster.broker(2).load();

        cluster.broker(2).save(BrokerMemory.NONE.load());
        assertRefusesToStart("no record of their cluster");

        cluster.broker(2)
                .save(new BrokerMemory.Remembered(
                        own.history().toBuilder().setClusterId("another").build(), OptionalLong.empty()));
        assertRefusesToStart("belongs to");
    }

    private void assertRefusesToStart(String why) {
        cluster.broker(2).start();
        assertThatThrownBy(cluster::settle)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(why);
        cluster.broker(2).crash(false);
        assertThat(cluster.host(2).held).hasSize(1);
    }

    private void delete(String topic) {
        cluster.write(Write.newBuilder().setDeleteTopic(DeleteTopic.newBuilder().setName(topic)));
    }

    private PartitionState stateOn(int broker) {
        return Iterables.getOnlyElement(cluster.host(broker).held.values());
    }
}
