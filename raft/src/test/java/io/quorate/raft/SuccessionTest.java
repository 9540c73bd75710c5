package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.E;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Traffic.entries;
import static io.quorate.raft.Traffic.sentBy;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.Replica;
import org.junit.jupiter.api.Test;

class SuccessionTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A).propose(A, "kept");

    @Test
    void m4_aWipedVoterGetsItsVoteBackAndKeepsItAcrossRestarts() {
        cluster.wipe(B).pass(2 * TIMEOUT).crash(A).restart(B, C).elect(B).propose(B, "after");

        assertThat(cluster.appliedOn(C)).containsExactly("kept", "after");
    }

    @Test
    void everyDiskCanBeReplacedInTurn() {
        cluster.wipe(B)
                .pass(2 * TIMEOUT)
                .wipe(C)
                .pass(2 * TIMEOUT)
                .wipe(A)
                .elect(C)
                .pass(2 * TIMEOUT);

        assertThat(cluster.crash(B).propose(C, "after").appliedOn(A)).containsExactly("kept", "after");
    }

    @Test
    void m2_aLearnerThatCannotCatchUpGetsNoVote() {
        cluster.wipe(B).drop(sentTo(B).and(entries())).pass(5 * TIMEOUT);

        assertThat(cluster.raft(A).roster().voterWithId(B))
                .isNotEqualTo(cluster.raft(B).self());
    }

    @Test
    void m1_theNewVoterAndTheLeaderAloneCannotCommitTheChange() {
        cluster.wipe(B).holdDisk(C).pass(2 * TIMEOUT).propose(A, "on one old voter");
        assertThat(cluster.raft(B).isVoter()).isTrue();
        assertThat(cluster.appliedOn(A)).containsExactly("kept");

        assertThat(cluster.releaseDisk(C).appliedOn(A)).containsExactly("kept", "on one old voter");
    }

    @Test
    void m1_aChangeThatIsOverwrittenIsUndone() {
        Scenario five = Scenario.voters(A, B, C, D, E).elect(A);
        Replica formerB = five.raft(B).self();
        five.wipe(B)
                .drop(sentBy(A).and(sentTo(B).negate()).and(entries()))
                .pass(2 * TIMEOUT)
                .crash(B);
        assertThat(five.raft(A).roster().voterWithId(B)).isNotEqualTo(formerB);

        five.isolate(A).elect(C).heal().pass(2 * HEARTBEAT);
        assertThat(five.raft(A).roster().voterWithId(B)).isEqualTo(formerB);
    }

    @Test
    void aNewLeaderFinishesTheChange() {
        cluster.wipe(B)
                .drop(sentBy(C).and(message -> message.getAppendAccepted().getDurableIndex() > 2))
                .pass(2 * TIMEOUT);
        cluster.restart(A).heal().elect(C).pass(2 * HEARTBEAT).crash(A).propose(C, "on the new majority");

        assertThat(cluster.appliedOn(B)).containsExactly("kept", "on the new majority");
    }

    @Test
    void aVoterThatMissedTheChangeLearnsItFromASnapshot() {
        Scenario five = Scenario.voters(A, B, C, D, E).elect(A).crash(E).wipe(B).pass(2 * TIMEOUT);
        five.propose(A, "x")
                .snapshot(A)
                .trim(A)
                .restart(E)
                .pass(2 * TIMEOUT)
                .restart(E)
                .settle();

        assertThat(five.raft(E).roster().voterWithId(B)).isEqualTo(five.raft(B).self());
    }
}
