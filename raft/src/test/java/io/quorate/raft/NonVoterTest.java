package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.charter;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Nodes with no vote beside the smallest quorums that there can be. */
class NonVoterTest {
    @Test
    void q3b_aLearnerOfALoneVoterIsAnswered() {
        Scenario lone = Scenario.voters(A).elect(A).propose(A, "x").join(A, B).pass(2 * HEARTBEAT);

        assertThat(lone.raft(B).isVoter()).isFalse();
        assertThat(lone.read(B).answer()).contains(List.of("x"));
    }

    @Test
    void d4_aRepairedNodeNeitherServesNorElectsWithALaggingPeerAndThenCopiesFromTheOther() {
        Scenario cluster = Scenario.voters(A, B, C)
                .elect(A)
                .isolate(C)
                .propose(A, "committed")
                .crash(A);

        cluster.wipe(B).restartWith(B, charter(B, "", A, B, C).afterRepair()).heal();
        var read = cluster.read(B);
        cluster.pass(10 * TIMEOUT);
        assertThat(cluster.leaders()).isEmpty();
        assertThat(read.answer()).isEmpty();

        cluster.restart(A).elect(A).pass(3 * TIMEOUT);
        assertThat(cluster.appliedOn(B)).containsExactly("committed");
        assertThat(cluster.raft(B).isVoter()).isTrue();
    }
}
