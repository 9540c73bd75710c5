package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static io.quorate.metadata.ConfigResources.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.LeadersElected;
import io.quorate.proto.api.Reason;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.Sweep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ElectionsTest {
    private static final String UNCLEAN = "unclean.leader.election.enable=true";

    private final Cluster cluster = new Cluster().start(1, 2, 3);

    @BeforeEach
    void brokerOneHasFallenOut() {
        cluster.assign("t", 2, 1, 2);
        cluster.evict(1);
    }

    @Test
    void c2ThePreferredLeaderIsElectedOnlyWhileItIsActiveAndInSync() {
        cluster.bringBack(1);
        cluster.setIsr("t", 2, 1);

        assertThat(elect(ElectLeaders.newBuilder()))
                .containsExactly("t 0 1 REASON_UNSPECIFIED", "t 1 2 PREFERRED_LEADER_NOT_AVAILABLE");
        assertThat(cluster.first("t").leaderEpoch()).isEqualTo(2);

        cluster.alterIsr(2, List.of(cluster.isrChange("t", 1, List.of(2, 1))));
        cluster.askToShutDown(1);
        assertThat(elect(ElectLeaders.newBuilder())).containsExactly("t 1 2 PREFERRED_LEADER_NOT_AVAILABLE");
    }

    @Test
    void anElectionThatIsNotNeededIsReportedOnlyIfItWasNamed() {
        ElectLeaders.Builder request =
                ElectLeaders.newBuilder().setUnclean(true).setTopic("t");

        assertThat(elect(request)).isEmpty();
        assertThat(elect(request.addPartitions(1).addPartitions(1))).containsExactly("t 1 2 ELECTION_NOT_NEEDED");
    }

    @Test
    void anUncleanElectionOnRequestNeedsNoConfigButALiveReplica() {
        ElectLeaders.Builder request =
                ElectLeaders.newBuilder().setUnclean(true).setTopic("t").addPartitions(0);
        cluster.evict(2);
        assertThat(elect(request)).containsExactly("t 0 -1 ELIGIBLE_LEADERS_NOT_AVAILABLE");

        cluster.bringBack(1);
        assertThat(elect(request)).containsExactly("t 0 1 REASON_UNSPECIFIED");
        assertThat(cluster.describe("t")).isEqualTo("leader 1 isr [1] recovering");
    }

    @Test
    void withConsentAChangeOfABrokersStateElectsUncleanly() {
        cluster.configure(ConfigResources.topic("t"), UNCLEAN);
        cluster.evict(2);
        assertThat(cluster.describe("t")).isEqualTo("offline eligible [2]");

        cluster.bringBack(1);
        assertThat(cluster.describe("t")).isEqualTo("leader 1 isr [1] recovering");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void givingConsentEndsAnOutageAtOnce(boolean forCluster) {
        cluster.evict(2);
        cluster.bringBack(1);

        cluster.configure(forCluster ? CLUSTER : ConfigResources.topic("t"), UNCLEAN);

        assertThat(cluster.settle()).hasSize(forCluster ? 1 : 0);
        assertThat(cluster.describe("t")).isEqualTo("leader 1 isr [1] recovering");
    }

    @Test
    void aRecoveringLeaderStaysAloneUntilItHasRecoveredAndNeverRelapses() {
        cluster.configure(CLUSTER, UNCLEAN);
        cluster.evict(2);
        cluster.bringBack(1, 2);

        assertThat(askWhileRecovering(1, 2)).containsExactly(Reason.INVALID_REQUEST);
        assertThat(askWhileRecovering(1)).isEmpty();
        cluster.setIsr("t", 1);
        assertThat(cluster.describe("t")).isEqualTo("leader 1 isr [1]");
        assertThat(askWhileRecovering(1)).containsExactly(Reason.INVALID_REQUEST);
    }

    @Test
    void o1ManyElectionsTakeSeveralWritesThatMissNone() {
        String longest = "n".repeat(Limits.MAX_TOPIC_NAME_CHARS);
        prepareElections(longest, 1_500);
        prepareElections("u", 700);
        List<Integer> counts = new ArrayList<>();

        ElectLeaders.Builder request = ElectLeaders.newBuilder();
        do {
            LeadersElected result = resultOf(cluster.elect(request)).getLeadersElected();
            counts.add(result.getElectionsCount());
            request.setResume(result.getResume());
        } while (!request.getResume().isEmpty());

        assertThat(counts).containsExactly(1_000, 1_000, 202);
        assertThat(cluster.tip.leaderCount(3)).isEqualTo(2_200);
    }

    @Test
    void aMalformedRequestIsRefused() {
        assertRefused(cluster.elect(ElectLeaders.newBuilder().addPartitions(0)), Reason.INVALID_REQUEST);
        assertRefused(cluster.elect(ElectLeaders.newBuilder().setTopic("u")), Reason.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(
                cluster.elect(ElectLeaders.newBuilder().setTopic("t").addPartitions(2)),
                Reason.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(
                cluster.elect(ElectLeaders.newBuilder().setTopic("t").addAllPartitions(Collections.nCopies(10_001, 0))),
                Reason.POLICY_VIOLATION);
        List.of("t", "t:", "t:-1")
                .forEach(place -> assertRefused(
                        cluster.elect(ElectLeaders.newBuilder().setResume(place)), Reason.INVALID_REQUEST));
    }

    @Test
    void preferredLeadersReturnEveryFiveMinutesInBoundedBatches() {
        prepareElections("u", 1_001);
        cluster.pass(300_000 - 1, 2, 3);
        assertThat(cluster.settle()).isEmpty();

        cluster.pass(1, 2, 3);
        assertThat(cluster.settle()).containsExactly(Cause.LEADERS_REBALANCED, Cause.LEADERS_REBALANCED);
        assertThat(cluster.tip.leaderCount(3)).isEqualTo(1_001);

        cluster.pass(300_000, 2, 3);
        assertThat(cluster.settle()).as("with nothing to do").isEmpty();
    }

    @Test
    void thatCanBeHurriedOrTurnedOff() {
        prepareElections("u", 1);
        cluster.configure(CLUSTER, "leader.imbalance.check.interval.seconds=1", "auto.leader.rebalance.enable=false");
        cluster.pass(1_000, 2, 3);
        assertThat(cluster.settle()).isEmpty();

        cluster.configure(CLUSTER, "auto.leader.rebalance.enable");
        assertThat(cluster.settle()).containsExactly(Cause.LEADERS_REBALANCED);
    }

    @Test
    void electionsResumeAtAnyPartitionOfATopic() {
        assertThat(elect(ElectLeaders.newBuilder().setResume("t:0"))).hasSize(2);
        assertThat(elect(ElectLeaders.newBuilder().setResume("t:1"))).hasSize(1);
    }

    @Test
    void theIntervalCountsFromTheLastPass() {
        cluster.pass(300_000, 2, 3);
        cluster.settle();
        prepareElections("u", 1);

        cluster.pass(300_000 - 1, 2, 3);

        assertThat(cluster.settle()).isEmpty();
    }

    /** Broker 2 leads the new topic, and broker 3 is preferred and in sync. */
    private void prepareElections(String topic, int partitions) {
        cluster.fence(3);
        cluster.assign(topic, partitions, 3, 2);
        cluster.append(MetadataRecord.newBuilder()
                .setBrokerChange(BrokerMove.changeOf(cluster.tip.broker(3))
                        .setFenced(false)
                        .setSweep(Sweep.NO_SWEEP)));
        cluster.alterIsr(
                2,
                IntStream.range(0, partitions)
                        .mapToObj(index -> cluster.isrChange(topic, index, List.of(2, 3)))
                        .toList());
    }

    private List<Reason> askWhileRecovering(Integer... isr) {
        return Cluster.reasonsOf(cluster.alterIsr(
                1, List.of(cluster.isrChange("t", 0, List.of(isr)).setRecovering(true))));
    }

    private List<String> elect(ElectLeaders.Builder request) {
        return resultOf(cluster.elect(request)).getLeadersElected().getElectionsList().stream()
                .map(each ->
                        each.getTopic() + " " + each.getPartition() + " " + each.getLeader() + " " + each.getReason())
                .toList();
    }
}
