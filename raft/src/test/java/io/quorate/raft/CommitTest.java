package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.E;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.LIMITS;
import static io.quorate.raft.Scenario.TIMING;
import static io.quorate.raft.Scenario.numbered;
import static io.quorate.raft.Traffic.entries;
import static io.quorate.raft.Traffic.entriesOfTerm;
import static io.quorate.raft.Traffic.sentBy;
import static io.quorate.raft.Traffic.sentTo;
import static io.quorate.raft.Traffic.votesAsked;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import com.google.protobuf.ByteString;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.Scenario.Read;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommitTest {
    enum Input {
        PROPOSAL,
        NEWER_APPEND,
        NEWER_VOTE_REQUEST,
        FLUSH
    }

    private final Scenario cluster = Scenario.voters(A, B, C).elect(A);

    @Test
    void r1a_aLoneVoterCommitsOnlyWhatSurvivesAPowerCut() {
        var alone = Scenario.voters(A)
                .elect(A)
                .holdDisk(A)
                .propose(A, "synced", "unsynced")
                .finishWrites(A, 1);
        assertThat(alone.appliedOn(A)).containsExactly("synced");

        alone.restart(A).elect(A);
        assertThat(alone.appliedOn(A)).containsExactly("synced");
    }

    @ParameterizedTest
    @ValueSource(ints = {A, B})
    void r1_aCopyCountsOnlyOnceItIsSynced(int slowNode) {
        cluster.crash(C).holdDisk(slowNode).propose(A, "x").pass(2 * HEARTBEAT);
        assertThat(cluster.loggedOn(B)).containsExactly("x");
        assertThat(cluster.appliedOn(A)).isEmpty();

        cluster.releaseDisk(slowNode);
        assertThat(cluster.appliedOn(A)).containsExactly("x");
    }

    @Test
    void r1b_aCatchUpBatchCountsOnlyOnceItIsSynced() {
        cluster.isolate(C).drop(sentTo(A)).propose(A, "inherited").crash(A).heal();
        cluster.hold(entries()).elect(B).holdDisk(C).release().pass(2 * HEARTBEAT);
        assertThat(cluster.loggedOn(C)).containsExactly("inherited");
        assertThat(cluster.appliedOn(B)).isEmpty();

        cluster.restart(C).pass(HEARTBEAT);
        assertThat(cluster.appliedOn(B)).containsExactly("inherited");

        cluster.crash(B).restart(A, C).elect(C);
        assertThat(cluster.appliedOn(A)).containsExactly("inherited");
    }

    @Test
    void r1_syncingAnEntryDoesNotCountForTheOneThatOverwritesIt() {
        cluster.isolate(A).propose(A, "lost").drop(entries()).elect(B).crash(C);
        cluster.heal().drop(entries()).pass(HEARTBEAT);
        // Any write will do, so long as it starts while the log still ends in the old entry.
        cluster.holdDisk(A).snapshot(A);

        cluster.heal().pass(2 * HEARTBEAT).finishWrites(A, 1);

        assertThat(cluster.loggedOn(A)).isEmpty();
        assertThat(cluster.progress(B, A).durableIndex()).isEqualTo(1);
    }

    @Test
    void r2_aFormerLeaderCommitsOnlyAsFarAsItsLogIsProvenToMatch() {
        cluster.propose(A, "shared")
                .isolate(A)
                .propose(A, numbered("lost", 3))
                .elect(B)
                .propose(B, "kept");

        cluster.heal().drop(sentTo(A).and(entries())).pass(3 * HEARTBEAT).read(B);
        assertThat(cluster.raft(A).leader()).isEqualTo(cluster.raft(B).self());
        assertThat(cluster.appliedOn(A)).containsExactly("shared");
        assertThat(cluster.progress(B, A).durableIndex()).isEqualTo(2);

        cluster.heal().pass(HEARTBEAT);
        assertThat(cluster.loggedOn(A)).containsExactly("shared", "kept");
    }

    @Test
    void r3_inheritedEntriesCommitBehindTheNewLeadersOwnWithNoClientTraffic() {
        cluster.drop(sentTo(A)).propose(A, "inherited").crash(A);
        cluster.hold(entriesOfTerm(2)).elect(B).pass(3 * HEARTBEAT);
        Read read = cluster.read(B);
        assertThat(cluster.appliedOn(B)).isEmpty();
        assertThat(read.answer()).isEmpty();

        cluster.release();
        assertThat(cluster.appliedOn(C)).containsExactly("inherited");
        assertThat(read.answer()).contains(List.of("inherited"));
    }

    /** Thesis figure 3.7. */
    @Test
    void r3_anOlderTermsEntryOnAMajorityIsNotCommittedAndCanBeOverwritten() {
        String fillsAnAppend = "x".repeat(LIMITS.messageBytes());
        cluster.isolate(A).propose(A, fillsAnAppend);
        cluster.drop(entriesOfTerm(2)).elect(B).crash(B);

        cluster.heal().drop(entriesOfTerm(3)).elect(A).pass(3 * HEARTBEAT);
        assertThat(cluster.progress(A, C).durableIndex()).isEqualTo(2);
        assertThat(cluster.appliedOn(A)).isEmpty();

        cluster.crash(A).restart(B).elect(B).propose(B, "instead");
        assertThat(cluster.appliedOn(C)).containsExactly("instead");
    }

    static Collection<List<Input>> interleavings() {
        return Collections2.permutations(List.of(Input.values()));
    }

    @ParameterizedTest
    @MethodSource("interleavings")
    void r5_aDeposedLeaderNeverStampsAnEntryWithItsSuccessorsTerm(List<Input> inputs) {
        cluster.isolate(A).forgetTraffic().elect(B).propose(B, "kept");
        Predicate<PeerMessage> newer = sentTo(A).and(message -> message.getTerm() == 2);
        PeerMessage append = cluster.sent(newer.and(PeerMessage::hasAppend)).get(0);
        PeerMessage voteRequest =
                cluster.sent(newer.and(PeerMessage::hasVoteRequest)).get(0);

        for (Input input : inputs) {
            switch (input) {
                case PROPOSAL -> {
                    if (cluster.raft(A).canPropose()) {
                        cluster.raft(A).propose(ByteString.copyFromUtf8("late"));
                    }
                }
                case NEWER_APPEND -> cluster.receive(append);
                case NEWER_VOTE_REQUEST -> cluster.receive(voteRequest);
                case FLUSH -> cluster.settle();
            }
        }
        cluster.heal().pass(HEARTBEAT);

        assertThat(cluster.sent(sentBy(A).and(entriesOfTerm(2)))).isEmpty();
        assertThat(cluster.loggedOn(A)).containsExactly("kept");
    }

    @Test
    void aRestartedNodeKnowsWhatWasCommittedBeforeItFindsALeader() {
        cluster.propose(A, "x").pass(2 * HEARTBEAT).crash(A, B).restart(C);

        assertThat(cluster.appliedOn(C)).containsExactly("x");
    }

    @Test
    void r2_aCandidateThatLosesForgetsHowFarItMatchedTheLastLeader() {
        var five = Scenario.voters(A, B, C, D, E).elect(A);
        five.drop(entries().and(sentTo(C).negate())).propose(A, "lost").crash(A).heal();
        five.cut(B, C).hold(votesAsked()).hintLinkBroke(A, B, C, D, E).pass(TIMING.tickMs());
        assertThat(List.of(B, C)).allMatch(node -> five.raft(node).term() == 2);

        five.deliver(five.takeHeld().stream().filter(sentBy(B)).toList());
        five.heal().drop(sentTo(C).and(entries())).pass(HEARTBEAT);

        assertThat(five.raft(C).leader()).isEqualTo(five.raft(B).self());
        assertThat(five.appliedOn(C)).isEmpty();
    }

    @Test
    void theCommitIndexRidesOnTheNextWriteOrGetsItsOwnInALull() {
        cluster.propose(A, "x", "y").pass(HEARTBEAT - TIMING.tickMs());
        assertThat(cluster.store(A).recovered().commitIndex()).isEqualTo(2);

        cluster.pass(TIMING.tickMs());
        assertThat(cluster.store(A).recovered().commitIndex()).isEqualTo(3);
    }
}
