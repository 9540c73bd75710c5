package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.charter;
import static io.quorate.raft.Traffic.entries;
import static io.quorate.raft.Traffic.sentBy;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.quorate.proto.Histories;
import io.quorate.proto.api.History;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.Scenario.Read;
import io.quorate.raft.membership.Rejection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IdentityTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A);

    @Test
    void m4_aWipedVoterCatchesUpAsALearner() {
        cluster.propose(A, "before").wipe(B).pass(2 * HEARTBEAT).propose(A, "after");

        assertThat(cluster.raft(B).isVoter()).isFalse();
        assertThat(cluster.appliedOn(B)).containsExactly("before", "after");
    }

    @Test
    void m4_aWipedVoterCannotElectANodeThatLacksACommittedWrite() {
        cluster.isolate(C).propose(A, "committed").crash(A).wipe(B).heal().forgetTraffic();
        cluster.pass(10 * TIMEOUT);
        assertThat(cluster.leaders()).isEmpty();
        assertThat(cluster.sent(sentBy(B).and(message -> message.hasVoteReply() || message.hasVoteRequest())))
                .isEmpty();

        cluster.restart(A).elect(A).pass(TIMEOUT);
        assertThat(cluster.appliedOn(B)).containsExactly("committed");
        assertThat(cluster.appliedOn(C)).containsExactly("committed");
    }

    @Test
    void m4_aLearnerCountsTowardNeitherCommitsNorReadsNorTheLeadersMajority() {
        cluster.wipe(B).pass(2 * HEARTBEAT).crash(C).propose(A, "on one voter");
        Read read = cluster.read(A);

        cluster.pass(3 * TIMEOUT);

        assertThat(cluster.loggedOn(B)).containsExactly("on one voter");
        assertThat(cluster.appliedOn(A)).isEmpty();
        assertThat(read.answer()).isEmpty();
        assertThat(cluster.leaders()).isEmpty();
    }

    @Test
    void m4_theWipedFirstFounderRejoinsInsteadOfFoundingAgain() {
        cluster.propose(A, "kept").wipe(A).elect(B).pass(TIMEOUT);

        assertThat(cluster.raft(A).founding()).isEqualTo(cluster.raft(B).founding());
        assertThat(cluster.appliedOn(A)).containsExactly("kept");
    }

    @Test
    void aLearnerFindsTheNextLeader() {
        cluster.wipe(C)
                .pass(2 * HEARTBEAT)
                .transfer(A, B)
                .propose(B, "new term")
                .pass(2 * TIMEOUT);

        assertThat(cluster.appliedOn(C)).containsExactly("new term");
    }

    @Test
    void m5_aLateReplyFromAnEarlierDiskSaysNothingOfThePresentOne() {
        cluster.hold(sentBy(C)).propose(A, "x");
        List<PeerMessage> lateReplies = cluster.takeHeld();
        cluster.wipe(C).drop(sentTo(C).and(entries())).pass(2 * HEARTBEAT);

        cluster.deliver(lateReplies);
        assertThat(cluster.progress(A, C).durableIndex()).isZero();

        cluster.heal().pass(HEARTBEAT);
        assertThat(cluster.appliedOn(C)).containsExactly("x");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BODY_NOT_SET")
    void m6_everyMessageFromAnotherClusterIsRefusedByName(PeerMessage.BodyCase kind) {
        History foreign = Scenario.voters(A, B, C).elect(A).raft(A).founding().getHistory();
        var message = PeerMessage.newBuilder()
                .setHistory(foreign)
                .setFrom(cluster.raft(B).self())
                .setTo(cluster.raft(A).self())
                .setToAddress(Scenario.addressOf(A))
                .setTerm(99);
        var body = PeerMessage.getDescriptor().findFieldByNumber(kind.getNumber());
        message.setField(body, message.getField(body));

        cluster.forgetTraffic().deliver(List.of(message.build()));

        String ours = Histories.describe(cluster.raft(A).founding().getHistory());
        assertThat(cluster.rejections())
                .containsExactly(new Rejection("it belongs to " + ours + ", not " + Histories.describe(foreign), true));
        assertThat(cluster.leaders()).containsExactly(A);
        assertThat(cluster.raft(A).term()).isEqualTo(1);
        assertThat(cluster.sent(sentBy(A))).isEmpty();
    }

    @Test
    void m6_aBlankNodeThatNamesAnotherClusterIsNotLetIn() {
        cluster.wipe(C).restartWith(C, charter(C, "other", A, B, C)).pass(TIMEOUT);

        assertThat(cluster.raft(C).founding()).isNull();
        assertThat(cluster.rejections()).isNotEmpty().allSatisfy(rejection -> {
            assertThat(rejection.byMember()).isTrue();
            assertThat(rejection.reason()).contains("--cluster-id", "not 'other'");
        });
    }

    @Test
    void aMessageThatReachesTheWrongNodeChangesNothing() {
        PeerMessage forB = Iterables.getLast(cluster.sent(sentTo(B))).toBuilder()
                .setToAddress(Scenario.addressOf(C))
                .setTerm(99)
                .build();

        assertThat(cluster.deliver(List.of(forB)).raft(C).term()).isEqualTo(1);
    }
}
