package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.broker.host.DatalessHost;
import io.quorate.broker.host.Leadership;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Cause;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a host's word about its replicas and its data brings about. */
class HostReportsTest {
    private final HostedCluster cluster = new HostedCluster();
    private Leadership leadership;

    @BeforeEach
    void createTopic() {
        cluster.create("orders", 2, 1, 2, 3);
        leadership = cluster.host(1).leadership;
    }

    @Test
    void aReplicaIsRequiredFromWhenItIsReportedInSyncUntilItIsKnownToBeOut() {
        leadership.reportOutOfSync(3);
        assertThat(leadership.mayAcknowledge(Set.of(1, 2))).isFalse();
        cluster.settle();
        assertThat(leadership.partition().isr()).containsExactly(1, 2);
        assertThat(leadership.mayAcknowledge(Set.of(1, 2))).isTrue();

        assertThat(leadership.reportInSync(3, cluster.epochOf(3))).isTrue();
        assertThat(leadership.mayAcknowledge(Set.of(1, 2))).isFalse();
        cluster.settle();
        assertThat(leadership.partition().isr()).containsExactly(1, 2, 3);
        assertThat(cluster.host(1).leadership).isSameAs(leadership);
    }

    @Test
    void nothingIsAcknowledgedBelowTheMinimum() {
        shrinkToTheLeader();
        leadership.reportInSync(2, cluster.epochOf(2));
        assertThat(leadership.mayAcknowledge(Set.of(1, 2, 3))).isFalse();
        cluster.settle();
        assertThat(leadership.mayAcknowledge(Set.of(1, 2))).isTrue();
    }

    @Test
    void aReportThatIsTakenBackInFlightStaysRequiredHoweverLongItsOutcomeIsUnknown() {
        leadership.reportOutOfSync(3);
        cluster.settle();
        cluster.network.cut("controller1", "broker1");
        leadership.reportInSync(3, cluster.epochOf(3));
        cluster.until(() -> cluster.partition("orders").isr().contains(3));
        leadership.reportOutOfSync(3);
        cluster.world.runFor(15_000);
        assertThat(leadership.required()).contains(3);

        cluster.network.heal();
        cluster.until(() -> !leadership.required().contains(3));
        assertThat(cluster.partition("orders").isr().asList()).containsExactly(1, 2);
    }

    @Test
    void c1ALateReportDoesNotVouchForARestartedReplica() {
        leadership.reportOutOfSync(3);
        cluster.settle();
        long oldEpoch = cluster.epochOf(3);
        cluster.network.cut("broker1", "controller1");
        leadership.reportInSync(3, oldEpoch);
        cluster.kill(3);
        cluster.start(3);
        assertThat(leadership.reportInSync(3, oldEpoch)).isFalse();
        assertThat(leadership.required()).contains(3);

        cluster.host(1).heard.clear();
        cluster.network.heal();
        cluster.until(() -> !leadership.required().contains(3));
        assertThat(cluster.host(1).heard).containsExactly("lead orders");
        assertThat(cluster.partition("orders").isr().asList()).containsExactly(1, 2);
    }

    @Test
    void anUncleanLeaderRecoversBeforeAnyoneJoinsIt() {
        leadership.reportOutOfSync(3);
        cluster.settle();
        cluster.kill(2);
        cluster.kill(1);
        cluster.write(
                Write.newBuilder().setElectLeaders(ElectLeaders.newBuilder().setUnclean(true)));
        cluster.start(2);
        Leadership unclean = cluster.host(3).leadership;
        assertThat(unclean.partition().recovering()).isTrue();
        assertThat(unclean.reportInSync(2, cluster.epochOf(2))).isFalse();

        unclean.reportRecovered();
        assertThat(unclean.reportInSync(2, cluster.epochOf(2))).isTrue();
        cluster.settle();
        assertThat(unclean.partition().recovering()).isFalse();
        assertThat(unclean.partition().isr()).containsExactlyInAnyOrder(2, 3);
    }

    @ParameterizedTest
    @CsvSource({"clean stop, true", "kill, false", "failed flush, false", "lost partition, false", "no data, true"})
    void onlyARestartThatKeptItsDataStaysEligibleToLead(String restart, boolean eligible) {
        leadership.reportOutOfSync(3);
        cluster.settle();
        cluster.host(2).flushes = !restart.equals("failed flush");
        if (restart.equals("kill")) {
            cluster.kill(2);
        } else {
            cluster.stop(2);
        }
        assertThat(cluster.partition("orders").eligible().asList()).containsExactly(2);
        if (restart.equals("lost partition")) {
            cluster.host(2).held.clear();
        } else if (restart.equals("no data")) {
            cluster.broker(2).host = new DatalessHost();
        }
        cluster.start(2);
        assertThat(cluster.partition("orders").eligible().contains(2)).isEqualTo(eligible);
    }

    @Test
    void aCleanShutdownVouchesOnlyForTheStartThatFollowsIt() {
        leadership.reportOutOfSync(3);
        cluster.settle();
        cluster.stop(2);
        cluster.network.cut("broker2", "controller1");
        cluster.broker(2).start();
        cluster.world.runFor(100);
        cluster.broker(2).crash(false);
        cluster.network.heal();

        cluster.start(2);
        assertThat(cluster.partition("orders").eligible().contains(2)).isFalse();
    }

    @Test
    void aReportInSyncOutlastsARemovalThatIsUnderWay() {
        // Opens the stream for reports, which could not be done across the cut.
        leadership.reportOutOfSync(2);
        cluster.settle();
        cluster.network.cut("controller1", "broker1");
        leadership.reportOutOfSync(3);
        cluster.until(() -> !cluster.partition("orders").isr().contains(3));
        assertThat(leadership.reportInSync(3, cluster.epochOf(3))).isTrue();

        cluster.network.heal();
        cluster.settle();
        assertThat(cluster.partition("orders").isr().contains(3)).isTrue();
    }

    @Test
    void aStoppedBrokerAcknowledgesNothing() {
        assertThat(leadership.mayAcknowledge(Set.of(1, 2, 3))).isTrue();
        cluster.broker(1).node.abandonHost();
        assertThat(leadership.mayAcknowledge(Set.of(1, 2, 3))).isFalse();
    }

    @Test
    void reportsOnManyPartitionsShareRequests() {
        for (int id = 1; id <= 3; id++) {
            cluster.stop(id);
            cluster.broker(id).host = new DatalessHost();
            cluster.start(id);
        }
        cluster.write(Write.newBuilder()
                .setCreateTopic(CreateTopic.newBuilder()
                        .setName("wide")
                        .setPartitions(3000)
                        .setReplicationFactor(3)));
        cluster.kill(3);
        long before = cluster.log.lastOffset();
        cluster.start(3);
        cluster.until(() -> cluster.image().inSyncCount(3) == 3001);
        assertThat(cluster.log.ledger.batches().tailMap(before, false).values())
                .filteredOn(batch -> batch.getCause() == Cause.ISR_ALTERED)
                .hasSizeBetween(1, 4);
    }

    private void shrinkToTheLeader() {
        leadership.reportOutOfSync(2);
        leadership.reportOutOfSync(3);
        cluster.until(() -> leadership.required().equals(Set.of(1)));
    }
}
