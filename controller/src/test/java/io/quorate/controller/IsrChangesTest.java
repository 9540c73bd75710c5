package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Partition;
import io.quorate.proto.api.AlterIsr;
import io.quorate.proto.api.AlterIsrResult;
import io.quorate.proto.api.IsrChange;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Write;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IsrChangesTest {
    private final Cluster cluster = new Cluster().start(1, 2, 3, 4);

    /** Broker 1 leads with broker 2 in sync. Broker 3 is a replica that is back, and both epochs are 1. */
    @BeforeEach
    void brokerThreeHasFallenOut() {
        cluster.assign("t", 2, 3, 1, 2);
        cluster.evict(3);
        cluster.bringBack(3);
    }

    @Test
    void aChangeRaisesThePartitionEpochOnly() {
        assertThat(refusals(1, change(1, 2, 3))).isEmpty();

        assertThat(cluster.first("t").isr().asList()).containsExactly(1, 2, 3);
        assertThat(cluster.first("t").partitionEpoch()).isEqualTo(2);
        assertThat(cluster.first("t").leaderEpoch()).isEqualTo(1);
    }

    @Test
    void thePresentIsrWritesNothing() {
        assertThat(cluster.alterIsr(1, List.of(change(1, 2)))).isInstanceOf(Decision.Unchanged.class);
    }

    @Test
    void aStaleSenderFailsTheWholeWrite() {
        AlterIsr.Builder request = AlterIsr.newBuilder().setBrokerId(1).addChanges(change(1));

        assertRefused(cluster.write(Write.newBuilder().setAlterIsr(request)), Reason.STALE_BROKER_EPOCH);
    }

    @Test
    void anUnknownPartitionIsRefused() {
        assertThat(refusals(
                        1,
                        change(1).clearTopicId(),
                        change(1).setPartition(2),
                        change(1).setPartition(-1)))
                .containsExactly(
                        Reason.UNKNOWN_TOPIC_ID, Reason.UNKNOWN_TOPIC_OR_PARTITION, Reason.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 2, 1, NOT_CONTROLLER",
        "2, 0, 2, NOT_CONTROLLER",
        "2, 0, 0, FENCED_LEADER_EPOCH",
        "2, 1, 0, INVALID_REQUEST",
        "1, 1, 0, INVALID_UPDATE_VERSION"
    })
    void epochsAndSenderAreCheckedInKafkasOrder(int sender, int leaderEpoch, int partitionEpoch, Reason reason) {
        assertThat(refusals(sender, change(1).setLeaderEpoch(leaderEpoch).setPartitionEpoch(partitionEpoch)))
                .containsExactly(reason);
    }

    @Test
    void aMalformedIsrIsRefused() {
        assertThat(refusals(
                        1,
                        change(),
                        change(2),
                        change(1, 1),
                        change(1, 4),
                        change(1, 2, 3, 3),
                        change(1).clearBrokerEpochs()))
                .hasSize(6)
                .containsOnly(Reason.INVALID_REQUEST);
    }

    @Test
    void c1ADelayedRequestCannotAddABrokerThatHasRestartedSince() {
        IsrChange.Builder delayed = change(1, 2, 3);
        cluster.askToShutDown(3);
        cluster.settle();
        cluster.start(3);

        assertThat(refusals(1, delayed)).containsExactly(Reason.INELIGIBLE_REPLICA);
        assertThat(refusals(1, delayed.setBrokerEpochs(2, -1)))
                .as("with the comparison waived")
                .isEmpty();
    }

    @Test
    void c2ABrokerThatIsFencedOrShuttingDownJoinsNoIsr() {
        cluster.fence(3);
        assertThat(refusals(1, change(1, 3))).containsExactly(Reason.INELIGIBLE_REPLICA);

        cluster.assign("u", 1, 2);
        cluster.askToShutDown(2);
        assertThat(refusals(1, change(2, 1))).containsExactly(Reason.INELIGIBLE_REPLICA);
    }

    @Test
    void aFencedLeaderCannotDropItsSuccessorBeforeTheSweepArrives() {
        cluster.fence(1);

        assertThat(refusals(1, change(1))).containsExactly(Reason.INELIGIBLE_REPLICA);
    }

    @Test
    void eachChangeStandsAloneAndASecondForOnePartitionIsStale() {
        Decision decision = cluster.alterIsr(
                1, List.of(change(1), change(1, 2, 3), change(1).setPartition(1)));

        assertThat(resultOf(decision).getAlterIsr().getRefusedList())
                .containsExactly(AlterIsrResult.Refused.newBuilder()
                        .setChange(1)
                        .setReason(Reason.INVALID_UPDATE_VERSION)
                        .build());
        assertThat(cluster.partitions()).extracting(Partition::isr).containsOnly(ImmutableIntArray.of(1));
    }

    @Test
    void o1TooManyChangesAreRefusedWhole() {
        List<IsrChange.Builder> changes = Collections.nCopies(Limits.MAX_ISR_CHANGES_PER_WRITE + 1, change(1));

        assertRefused(cluster.alterIsr(1, changes), Reason.POLICY_VIOLATION);
    }

    @Test
    void aChangeToThePresentIsrDoesNotMakeTheNextStale() {
        assertThat(refusals(1, change(1, 2), change(1))).isEmpty();
    }

    private IsrChange.Builder change(Integer... isr) {
        return cluster.isrChange("t", 0, List.of(isr));
    }

    private List<Reason> refusals(int sender, IsrChange.Builder... changes) {
        return Cluster.reasonsOf(cluster.alterIsr(sender, List.of(changes)));
    }
}
