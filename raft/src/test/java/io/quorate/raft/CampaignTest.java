package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.E;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.TIMING;
import static io.quorate.raft.Traffic.entries;
import static io.quorate.raft.Traffic.grantedVotes;
import static io.quorate.raft.Traffic.sentBy;
import static io.quorate.raft.Traffic.sentTo;
import static io.quorate.raft.Traffic.votesAsked;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.PeerMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** When nodes campaign, and how they keep out of each other's way. */
class CampaignTest {
    private static final long TICK = TIMING.tickMs();

    private final Scenario cluster =
            Scenario.voters(A, B, C).elect(A).pass(5 * TIMEOUT).propose(A, "x");

    /** Lets the time pass, and returns how long it was until each sending, from the one before or from the start. */
    private List<Long> waitsBefore(Predicate<PeerMessage> sending, long durationMs) {
        List<Long> waits = new ArrayList<>();
        long lastMs = cluster.nowMs();
        for (long endMs = lastMs + durationMs; cluster.nowMs() < endMs; ) {
            if (!cluster.forgetTraffic().pass(TICK).sent(sending).isEmpty()) {
                waits.add(cluster.nowMs() - lastMs);
                lastMs = cluster.nowMs();
            }
        }
        return waits;
    }

    private static Predicate<PeerMessage> canvassBy(int node) {
        return sentBy(node).and(PeerMessage::hasVoteRequest);
    }

    private static void assertSpreadBetween(List<Long> waits, long shortestMs, long longestMs) {
        assertThat(Set.copyOf(waits))
                .hasSizeGreaterThan(1)
                .allSatisfy(waitMs -> assertThat(waitMs).isBetween(shortestMs, longestMs));
    }

    @Test
    void e4_aCandidateHasNoVoteLeftForItsRival() {
        cluster.hold(PeerMessage::hasTimeoutNow)
                .transfer(A, B)
                .pass(TIMING.patienceMs())
                .transfer(A, C);

        cluster.crash(A).forgetTraffic().release();

        assertThat(cluster.sent(votesAsked())).hasSize(4);
        assertThat(cluster.sent(grantedVotes())).isEmpty();
    }

    @Test
    void aNodeThatHearsNoLeaderCampaignsEveryOneToOneAndAHalfTimeouts() {
        cluster.crash(A, C);

        assertSpreadBetween(waitsBefore(canvassBy(B), 10 * TIMEOUT), TIMEOUT, TIMEOUT * 3 / 2);
    }

    @Test
    void aPreVoteIsGrantedOnceTheLeaderHasBeenSilentForATimeout() {
        List<PeerMessage> requests =
                cluster.crash(A).hold(canvassBy(B)).hintLinkBroke(A, B).takeHeld();

        cluster.crash(B)
                .pass(TIMEOUT - TICK)
                .forgetTraffic()
                .deliver(requests)
                .pass(TICK)
                .deliver(requests);

        assertThat(cluster.sent(PeerMessage::hasVoteReply))
                .extracting(message -> message.getVoteReply().getGranted())
                .containsExactly(false, true);
    }

    @Test
    void aBrokenLinkToAFollowerStartsNoCampaign() {
        cluster.forgetTraffic().hintLinkBroke(C, A, B).pass(HEARTBEAT);

        assertThat(cluster.sent(PeerMessage::hasVoteRequest)).isEmpty();
    }

    @Test
    void afterABrokenLinkVotersStartOneTickApartInOrderOfId() {
        cluster.crash(A).drop(PeerMessage::hasVoteRequest).forgetTraffic().hintLinkBroke(A, B, C);

        assertThat(cluster.sent(canvassBy(B))).isNotEmpty();
        assertThat(cluster.sent(canvassBy(C))).isEmpty();
        assertThat(waitsBefore(canvassBy(C), TICK)).containsExactly(TICK);
    }

    @Test
    void afterABrokenLinkPreVotesAreRepeatedPromptlyButOnlyForAWhile() {
        cluster.crash(A, C).hintLinkBroke(A, B);

        assertSpreadBetween(waitsBefore(canvassBy(B), TIMING.patienceMs()), 2 * TICK, 4 * TICK);
        assertThat(waitsBefore(canvassBy(B), TIMEOUT)).hasSizeLessThan(2);
    }

    @Test
    void afterABrokenLinkACandidateGivesItsVotersTwoToFourHeartbeats() {
        cluster.crash(A).drop(votesAsked().or(canvassBy(C))).hintLinkBroke(A, B, C);

        assertSpreadBetween(waitsBefore(votesAsked(), TIMING.patienceMs()), 2 * HEARTBEAT, 4 * HEARTBEAT);
    }

    @Test
    void aNodeThatGrantsAPreVoteStaysOutOfTheWayForAHeartbeat() {
        cluster.crash(A).drop(PeerMessage::hasVoteReply).hintLinkBroke(A, B, C).crash(B);

        assertThat(waitsBefore(canvassBy(C), HEARTBEAT)).containsExactly(HEARTBEAT);
    }

    @Test
    void aNodeThatGrantsAVoteStaysOutOfTheWayForATimeout() {
        cluster.crash(A).drop(grantedVotes()).hintLinkBroke(A, B, C).crash(B);

        assertThat(waitsBefore(canvassBy(C), TIMEOUT - TICK)).isEmpty();
    }

    @Test
    void ofTwoWhoStartTogetherTheHigherIdGivesWay() {
        cluster.crash(A)
                .hold(PeerMessage::hasVoteRequest)
                .hintLinkBroke(A, B, C)
                .pass(TICK);

        assertThat(cluster.release().leaders()).containsExactly(B);
        assertThat(cluster.sent(votesAsked().and(sentBy(C)))).isEmpty();
    }

    @Test
    void ofTwoWhoStartTogetherTheShorterLogGivesWay() {
        var five = Scenario.voters(A, B, C, D, E).elect(A);
        five.drop(entries().and(sentTo(C).negate())).propose(A, "on C").crash(A).heal();
        five.hold(PeerMessage::hasVoteRequest).hintLinkBroke(A, B, C, D, E).pass(TICK);

        assertThat(five.release().leaders()).containsExactly(C);
        assertThat(five.sent(votesAsked().and(sentBy(B)))).isEmpty();
    }
}
