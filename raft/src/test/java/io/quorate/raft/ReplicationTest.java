package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.E;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.LIMITS;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.TIMING;
import static io.quorate.raft.Scenario.numbered;
import static io.quorate.raft.Traffic.entries;
import static io.quorate.raft.Traffic.entriesOfTerm;
import static io.quorate.raft.Traffic.sentBy;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.PeerMessage;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicationTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A).forgetTraffic();

    @Test
    void aLoneWriteReachesEveryNodeWithNoTimePassing() {
        cluster.propose(A, "x");

        assertThat(List.of(A, B, C))
                .allSatisfy(node -> assertThat(cluster.appliedOn(node)).containsExactly("x"));
    }

    @ParameterizedTest
    @ValueSource(ints = {A, B})
    void proposalsMadeDuringOneWriteShareTheNext(int slowNode) {
        cluster.crash(C).holdDisk(slowNode).propose(A, numbered("v", 10));

        assertThat(cluster.finishWrites(slowNode, 1).appliedOn(A)).hasSize(1);
        assertThat(cluster.finishWrites(slowNode, 1).appliedOn(A)).hasSize(10);
    }

    @Test
    void appendsArePipelinedAheadOfAnyAcknowledgement() {
        cluster.hold(sentTo(A)).propose(A, numbered("v", 5));
        assertThat(cluster.sent(sentTo(B).and(entries()))).hasSize(5);
        assertThat(cluster.appliedOn(A)).isEmpty();

        assertThat(cluster.release().appliedOn(B)).containsExactly(numbered("v", 5));
    }

    @Test
    void aLostAppendIsSentAgain() {
        cluster.isolate(A).propose(A, "lost on the way").heal().pass(HEARTBEAT);

        assertThat(cluster.appliedOn(B)).containsExactly("lost on the way");
    }

    @Test
    void oldMessagesRepeatedInReverseUndoNothing() {
        cluster.isolate(C)
                .propose(A, "x")
                .heal()
                .propose(A, "y")
                .crash(B)
                .holdDisk(A)
                .propose(A, "z");
        List<PeerMessage> old = cluster.sent(message -> true);

        for (int i = old.size() - 1; i >= 0; i--) {
            cluster.deliver(List.of(old.get(i)));
        }

        assertThat(cluster.store(C).truncations()).isZero();
        assertThat(cluster.releaseDisk(A).appliedOn(C)).containsExactly("x", "y", "z");
    }

    @Test
    void repairSkipsAWholeTermOfTheLeadersLogInOneRoundTrip() {
        cluster.isolate(A).propose(A, numbered("lost", 20));
        cluster.elect(B).propose(B, numbered("b", 20)).transfer(B, C).propose(C, numbered("c", 20));

        cluster.heal().forgetTraffic().pass(HEARTBEAT);

        assertThat(cluster.sent(sentBy(A).and(PeerMessage::hasAppendRejected))).hasSize(1);
        assertThat(cluster.appliedOn(A)).hasSize(40).isEqualTo(cluster.appliedOn(C));
    }

    @Test
    void repairSkipsAWholeTermOfTheFollowersLogInOneRoundTrip() {
        cluster.isolate(A).propose(A, numbered("a", 20));
        cluster.drop(entries())
                .elect(B)
                .propose(B, numbered("lost", 30))
                .crash(B)
                .heal()
                .elect(A);

        cluster.restart(B).forgetTraffic().pass(HEARTBEAT);

        // One refusal for each of the two terms in which A wrote what B lacks.
        assertThat(cluster.sent(sentBy(B).and(PeerMessage::hasAppendRejected))).hasSize(2);
        assertThat(cluster.loggedOn(B)).containsExactly(numbered("a", 20));
    }

    @Test
    void aFollowerCatchesUpInAppendsOfBoundedSize() {
        cluster.crash(C)
                .propose(A, numbered("v", 100))
                .pass(HEARTBEAT)
                .restart(C)
                .forgetTraffic()
                .pass(HEARTBEAT);

        assertThat(cluster.appliedOn(C)).containsExactly(numbered("v", 100));
        assertThat(cluster.sent(sentTo(C)))
                .allSatisfy(append -> assertThat(entryBytes(List.of(append))).isLessThan(2 * LIMITS.messageBytes()));
    }

    @Test
    void o3_aFollowerThatDoesNotSyncIsSentOneWindowAndHoldsNobodyUp() {
        cluster.holdDisk(C).propose(A, numbered("v", 200)).pass(TIMEOUT);
        assertThat(cluster.appliedOn(B)).hasSize(200);
        assertThat(entryBytes(cluster.sent(sentTo(C))))
                .isBetween(LIMITS.inFlightBytes(), LIMITS.inFlightBytes() + LIMITS.messageBytes());

        assertThat(cluster.releaseDisk(C).appliedOn(C)).hasSize(200);
    }

    @Test
    void o3_lostAppendsNeitherGrowAHungFollowersBacklogWithoutBoundNorFloodIt() {
        cluster.holdDisk(C);
        // Each loss makes the leader forget what is in flight, and so opens a fresh window.
        for (int i = 0; i < 20; i++) {
            cluster.cutOneWay(A, C).propose(A, "lost").heal().propose(A, numbered("v", 15));
        }
        assertThat(cluster.raft(C).log().backlogBytes()).isLessThan(5L * LIMITS.inFlightBytes());

        assertThat(cluster.releaseDisk(C).pass(HEARTBEAT).appliedOn(C)).isEqualTo(cluster.appliedOn(A));
    }

    @Test
    void o3_theBacklogCountsUncommittedEntriesAcrossTermsAndThenEmpties() {
        cluster.drop(entries()).propose(A, numbered("v", 10));
        long backlog = cluster.raft(A).log().backlogBytes();
        assertThat(backlog).isPositive();

        cluster.isolate(A).pass(TIMING.patienceMs() + TIMEOUT / 2);
        assertThat(cluster.raft(A).isLeader()).isFalse();
        assertThat(cluster.raft(A).log().backlogBytes()).isEqualTo(backlog);

        cluster.heal().pass(2 * TIMEOUT);
        assertThat(cluster.raft(A).log().backlogBytes()).isZero();
    }

    @Test
    void proposalsBeforeOneFlushGetConsecutiveIndexesAndShareAnAppend() {
        assertThat(Stream.of("x", "y").map(ByteString::copyFromUtf8).map(cluster.raft(A)::propose))
                .containsExactly(2L, 3L);

        assertThat(cluster.settle().appliedOn(B)).containsExactly("x", "y");
        assertThat(cluster.sent(sentTo(B).and(entries()))).hasSize(1);
    }

    @Test
    void anIdleLeaderSendsOneHeartbeatInEachInterval() {
        cluster.pass(HEARTBEAT).forgetTraffic().pass(10 * HEARTBEAT);

        assertThat(cluster.sent(sentTo(B))).hasSize(10);
    }

    @Test
    void aNewLeaderDoesNotSendWhatItsFollowersProbablyHave() {
        cluster.propose(A, "x", "y").forgetTraffic().transfer(A, B);

        assertThat(cluster.sent(entriesOfTerm(1))).isEmpty();
    }

    @Test
    void anAcknowledgementOfPartOfThePipelineHasNothingSentAgain() {
        List<PeerMessage> replies =
                cluster.hold(sentBy(B)).propose(A, numbered("v", 3)).takeHeld();

        cluster.forgetTraffic().deliver(replies.subList(0, 1));

        assertThat(cluster.sent(entries())).isEmpty();
    }

    @Test
    void aLateRefusalOfWhatTheFollowerNowHasStartsNoProbe() {
        cluster.isolate(C).propose(A, "x").heal().pass(HEARTBEAT);
        List<PeerMessage> refusals = cluster.sent(PeerMessage::hasAppendRejected);

        cluster.forgetTraffic().deliver(refusals);

        assertThat(refusals).isNotEmpty();
        assertThat(cluster.sent(sentBy(A))).isEmpty();
    }

    @Test
    void o3_aFollowerWhoseDiskKeepsUpTakesEntriesHoweverManyAreUncommitted() {
        var five = Scenario.voters(A, B, C, D, E).elect(A).crash(C, D, E).propose(A, numbered("v", 150));

        assertThat(five.raft(B).log().backlogBytes()).isGreaterThan(5L * LIMITS.inFlightBytes());
        assertThat(five.loggedOn(B)).hasSize(150);
    }

    private static int entryBytes(List<PeerMessage> messages) {
        return messages.stream()
                .flatMap(message -> message.getAppend().getEntriesList().stream())
                .mapToInt(Entry::getSerializedSize)
                .sum();
    }
}
