package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.E;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Traffic.entries;
import static io.quorate.raft.Traffic.newsOfCommit;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.Scenario.Read;
import io.quorate.raft.reads.ReadGrant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A);

    @ParameterizedTest
    @ValueSource(ints = {A, B})
    void aReadSeesTheLatestWriteWithNoTimePassingAndWritesNothing(int node) {
        long lastIndex = cluster.propose(A, "x").raft(A).log().lastIndex();

        assertThat(cluster.read(node).answer()).contains(List.of("x"));
        assertThat(cluster.raft(A).log().lastIndex()).isEqualTo(lastIndex);
    }

    @Test
    void readsThatArriveDuringOneRoundShareTheNext() {
        cluster.forgetTraffic().hold(sentTo(A));
        List<Read> reads = IntStream.range(0, 10).mapToObj(i -> cluster.read(A)).toList();

        cluster.release();

        assertThat(reads).allSatisfy(read -> assertThat(read.answer()).isPresent());
        assertThat(cluster.sent(sentTo(B))).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {B, C})
    void q1_aReadAfterFailoverIncludesAWriteThatOnlyTheOldLeaderKnewWasCommitted(int node) {
        cluster.drop(newsOfCommit(2)).propose(A, "acknowledged");
        assertThat(cluster.appliedOn(A)).containsExactly("acknowledged");
        cluster.crash(A).heal().hold(entries()).elect(B);

        Read read = cluster.read(node);
        cluster.pass(3 * HEARTBEAT).release();

        assertThat(read.answer()).contains(List.of("acknowledged"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void q1_aReadAfterEveryNodeRestartsIncludesTheLastWrite(int size) {
        int[] nodes = IntStream.rangeClosed(1, size).toArray();
        var restarted =
                Scenario.voters(nodes).elect(A).propose(A, "acknowledged").restart(nodes);
        assertThat(restarted.appliedOn(A)).isEmpty();

        assertThat(restarted.read(A).answer()).contains(List.of("acknowledged"));
    }

    @Test
    void q2_lateAndRepeatedRepliesToAnEarlierRoundConfirmNoLaterRead() {
        cluster.hold(sentTo(A)).read(A);
        List<PeerMessage> lateReplies = cluster.takeHeld();
        cluster.isolate(A).elect(B).propose(B, "new");
        assertThat(cluster.leaders()).containsExactly(A, B);

        Read read = cluster.read(A);
        cluster.deliver(lateReplies).deliver(lateReplies);
        assertThat(read.answer()).isEmpty();

        cluster.heal().pass(HEARTBEAT);
        assertThat(read.answer()).contains(List.of("new"));
    }

    @Test
    void q2_aDeposedLeaderGivesNoStaleIndexToAFollowerThatStillTrustsIt() {
        var five = Scenario.voters(A, B, C, D, E).elect(A);
        five.drop(message ->
                (message.getFrom().getNodeId() <= B) != (message.getTo().getNodeId() <= B));
        five.hold(sentTo(A).and(PeerMessage::hasAppendAccepted)).read(B);
        five.elect(C).propose(C, "new");
        assertThat(five.leaders()).containsExactly(A, C);

        Read read = five.read(B);
        five.release().pass(2 * TIMEOUT);
        assertThat(read.answer()).isEmpty();

        five.heal().pass(HEARTBEAT);
        assertThat(read.answer()).contains(List.of("new"));
    }

    @Test
    void q2_aReadDoesNotJoinAQuestionThatWasAskedBeforeItArrived() {
        Read early = cluster.hold(PeerMessage::hasReadIndexReply).read(B);
        Read late = cluster.propose(A, "between").read(B);

        cluster.release();

        assertThat(early.answer()).isPresent();
        assertThat(late.answer()).contains(List.of("between"));
    }

    @Test
    void q2_anAnswerFromBeforeARestartDoesNotPassForANewOne() {
        cluster.hold(PeerMessage::hasReadIndexReply).read(B);
        cluster.propose(A, "between").restart(B).pass(HEARTBEAT);

        Read read = cluster.read(B);
        cluster.release();

        assertThat(read.answer()).contains(List.of("between"));
    }

    @Test
    void q2_roundsOfAnEarlierTermConfirmNothingInALaterOne() {
        cluster.read(A);
        cluster.transfer(A, B).isolate(B).elect(C).propose(C, "new");

        assertThat(cluster.leaders()).contains(B);
        assertThat(cluster.read(B).answer()).isEmpty();
    }

    @Test
    void aLostQuestionIsAskedAgain() {
        Read read = cluster.drop(PeerMessage::hasReadIndexRequest).read(B);

        cluster.heal().pass(TIMEOUT);

        assertThat(read.answer()).isPresent();
    }

    @Test
    void aWaitingReadIsAnsweredAsSoonAsThereIsANewLeader() {
        Read read = cluster.propose(A, "x").crash(A).read(C);

        cluster.hintLinkBroke(A, B, C);

        assertThat(read.answer()).contains(List.of("x"));
    }

    @Test
    void q3b_aLearnersReadIsAnswered() {
        cluster.propose(A, "x").wipe(C).pass(2 * HEARTBEAT);

        assertThat(cluster.read(C).answer()).contains(List.of("x"));
    }

    @Test
    void aFollowerThatRefusesAnAppendStillConfirmsItsLeader() {
        cluster.isolate(C).propose(A, "x").crash(B).heal().drop(PeerMessage::hasAppendAccepted);

        assertThat(cluster.read(A).answer()).contains(List.of("x"));
    }

    @Test
    void aReadIsGrantedOnceAndOnlyWhereItWasAsked() {
        cluster.read(A);
        cluster.read(B);

        assertThat(cluster.pass(HEARTBEAT).grantsOn(A)).containsExactly(new ReadGrant(1, 1));
    }
}
