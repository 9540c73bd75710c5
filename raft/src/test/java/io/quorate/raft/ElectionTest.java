package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.E;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.TIMING;
import static io.quorate.raft.Scenario.numbered;
import static io.quorate.raft.Traffic.grantedVotes;
import static io.quorate.raft.Traffic.sentBy;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.PeerMessage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ElectionTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void e1_aFollowerCutOffFromTheLeaderAloneNeverDeposesIt(boolean underLoad) {
        // With no load the cut-off log stays complete, so only the live leader stands in its way.
        String[] load = numbered("v", underLoad ? 1 : 0);
        cluster.cut(A, C).hintLinkBroke(A, C);
        for (int i = 0; i < 100; i++) {
            cluster.propose(A, load).pass(TIMEOUT);
        }
        assertThat(cluster.appliedOn(B)).hasSize(100 * load.length);

        cluster.heal().pass(2 * TIMEOUT);

        assertThat(cluster.leaders()).containsExactly(A);
        assertThat(cluster.raft(C).term()).isEqualTo(1);
        assertThat(cluster.appliedOn(C)).isEqualTo(cluster.appliedOn(B));
    }

    @Test
    void e2_aDeafLeaderStepsDownAndIsReplaced() {
        cluster.drop(sentTo(A)).pass(TIMING.patienceMs());
        assertThat(cluster.leaders()).isEmpty();

        cluster.pass(2 * TIMEOUT);
        assertThat(cluster.leaders()).singleElement().isIn(B, C);
    }

    @Test
    void e2_anIdleLoneVoterNeverStepsDown() {
        var alone = Scenario.voters(A).elect(A).pass(100 * TIMEOUT);

        assertThat(alone.leaders()).containsExactly(A);
        assertThat(alone.raft(A).term()).isEqualTo(1);
    }

    @Test
    void e3_theLongerLogWinsAlthoughTheShorterHasTheHigherTerm() {
        cluster.hold(PeerMessage::hasTimeoutNow).transfer(A, C);
        cluster.isolate(C)
                .release()
                .pass(TIMING.patienceMs())
                .propose(A, "long")
                .crash(A);
        assertThat(cluster.raft(C).term()).isGreaterThan(cluster.raft(B).term());

        // C's own pre-votes go unheard, so B can learn the term only from a refusal.
        cluster.heal().elect(B);

        assertThat(cluster.appliedOn(C)).containsExactly("long");
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 1"})
    void e4_aVoterThatCrashesWhileVotingNeverVotesTwiceInATerm(int writesBeforeCrash, int votesForFirst) {
        var five = Scenario.voters(A, B, C, D, E).elect(A);
        // Two transfers whose prompts arrive together make B and C candidates in the same term.
        five.hold(PeerMessage::hasTimeoutNow)
                .transfer(A, B)
                .pass(TIMING.patienceMs())
                .transfer(A, C);
        List<PeerMessage> prompts = five.takeHeld();
        five.crash(A, E)
                .cut(B, C)
                .hold(PeerMessage::hasVoteRequest)
                .deliver(prompts)
                .forgetTraffic();
        List<PeerMessage> requests = five.takeHeld();

        five.holdDisk(D).deliver(requests.stream().filter(sentBy(B)).toList()).finishWrites(D, writesBeforeCrash);
        five.restart(D).deliver(requests.stream().filter(sentBy(C)).toList());

        assertThat(five.sent(grantedVotes().and(sentTo(B)))).hasSize(votesForFirst);
        assertThat(five.sent(grantedVotes().and(sentTo(C)))).hasSize(1 - votesForFirst);
    }

    @Test
    void e4_aLoneVoterLeadsOnlyOnceItsOwnVoteIsDurable() {
        var alone = Scenario.voters(A).elect(A).restart(A).holdDisk(A).pass(HEARTBEAT);
        assertThat(alone.leaders()).isEmpty();

        assertThat(alone.releaseDisk(A).leaders()).containsExactly(A);
    }

    @Test
    void aNodeThatLacksACommittedWriteIsNeverElected() {
        cluster.isolate(C).propose(A, "committed").crash(A).heal();

        cluster.drop(sentBy(B).and(PeerMessage::hasVoteRequest)).pass(10 * TIMEOUT);

        assertThat(cluster.leaders()).isEmpty();
    }

    @Test
    void aLongerLogLosesToOneWithALaterTerm() {
        cluster.isolate(A).propose(A, numbered("lost", 5)).elect(B).propose(B, "committed");

        cluster.crash(B).heal().drop(sentBy(C).and(PeerMessage::hasVoteRequest)).pass(10 * TIMEOUT);

        assertThat(cluster.leaders()).isEmpty();
    }

    @Test
    void aPreVoteGrantDoesNotPassForAVote() {
        cluster.crash(A).drop(grantedVotes()).hintLinkBroke(A, B, C).pass(TIMING.tickMs());
        assertThat(cluster.raft(B).term()).isEqualTo(2);
        // Restamped, as a voter that had already reached the new term would send it.
        PeerMessage grant = cluster.sent(sentBy(C).and(sentTo(B)).and(PeerMessage::hasVoteReply))
                .get(0);

        cluster.deliver(List.of(grant.toBuilder().setTerm(2).build()));

        assertThat(cluster.leaders()).isEmpty();
    }

    @Test
    void aBrokenLinkToTheLeaderElectsAnotherInFarLessThanATimeout() {
        cluster.crash(A).hintLinkBroke(A, B, C).pass(TIMEOUT / 10);

        assertThat(cluster.leaders()).containsExactly(B);
        assertThat(cluster.raft(B).term()).isEqualTo(2);
    }

    @Test
    void failoverIsAlsoPromptWhenTheFirstInLineIsBehind() {
        cluster.isolate(B)
                .propose(A, "x")
                .crash(A)
                .heal()
                .hintLinkBroke(A, B, C)
                .pass(TIMEOUT / 10);

        assertThat(cluster.leaders()).containsExactly(C);
    }

    @Test
    void failoverIsAlsoPromptWhenOneFollowerNoticesLate() {
        cluster.crash(A).hintLinkBroke(A, B).pass(HEARTBEAT);
        assertThat(cluster.leaders()).isEmpty();

        cluster.hintLinkBroke(A, C).pass(TIMEOUT / 10);
        assertThat(cluster.leaders()).hasSize(1);
    }

    @Test
    void aFalseHintDeposesNobody() {
        cluster.forgetTraffic().hintLinkBroke(A, B).pass(5 * TIMEOUT);

        assertThat(cluster.sent(PeerMessage::hasVoteRequest)).isNotEmpty();
        assertThat(cluster.raft(B).leader()).isEqualTo(cluster.raft(A).self());
        assertThat(cluster.raft(B).term()).isEqualTo(1);
    }

    @Test
    void aRestartedFollowerDeposesNobody() {
        cluster.restart(B).pass(5 * TIMEOUT);

        assertThat(cluster.leaders()).containsExactly(A);
        assertThat(cluster.raft(B).term()).isEqualTo(1);
    }

    @Test
    void aLeaderThatStepsDownNamesNoLeaderAndGivesOthersATimeout() {
        cluster.forgetTraffic().drop(sentTo(A)).pass(TIMING.patienceMs() - TIMING.tickMs());
        assertThat(cluster.leaders()).containsExactly(A);

        assertThat(cluster.pass(TIMING.tickMs()).raft(A).leader()).isNull();
        assertThat(cluster.pass(TIMEOUT - TIMING.tickMs()).sent(sentBy(A).and(PeerMessage::hasVoteRequest)))
                .isEmpty();
    }

    @Test
    void aNewTermHasNoLeaderEvenForAVoterThatRefusesItsCandidate() {
        List<PeerMessage> prompts =
                cluster.hold(PeerMessage::hasTimeoutNow).transfer(A, C).takeHeld();
        cluster.isolate(C).pass(TIMING.patienceMs()).propose(A, "x").forgetTraffic();

        cluster.crash(A).heal().deliver(prompts);

        assertThat(cluster.sent(grantedVotes())).isEmpty();
        assertThat(cluster.raft(B).term()).isEqualTo(2);
        assertThat(cluster.raft(B).leader()).isNull();
    }

    @Test
    void aDeposedLeaderLearnsSoFromAnyFollower() {
        cluster.isolate(A).hintLinkBroke(A, B, C);
        assertThat(cluster.leaders()).containsExactly(A, B);

        assertThat(cluster.heal().cut(A, B).pass(HEARTBEAT).leaders()).containsExactly(B);
    }
}
