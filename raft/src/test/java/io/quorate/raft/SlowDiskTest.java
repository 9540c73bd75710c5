package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.TIMING;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.PeerMessage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlowDiskTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A);

    @Test
    void d1_aLeaderWhoseDiskHangsCommitsThroughItsFollowersAndIsThenReplaced() {
        cluster.holdDisk(A).propose(A, "meanwhile");
        assertThat(cluster.appliedOn(A)).containsExactly("meanwhile");

        cluster.pass(TIMING.diskStallMs() + 2 * TIMEOUT);
        assertThat(cluster.leaders()).singleElement().isIn(B, C);

        int successor = cluster.leaders().get(0);
        cluster.propose(successor, "after").releaseDisk(A).pass(2 * TIMEOUT);
        assertThat(cluster.leaders()).containsExactly(successor);
        assertThat(cluster.appliedOn(A)).containsExactly("meanwhile", "after");
    }

    @Test
    void d1_aNodeWhoseDiskHangsDoesNotCampaign() {
        cluster.holdDisk(B).propose(A, "x").pass(TIMING.diskStallMs());

        cluster.crash(A, C).forgetTraffic().pass(5 * TIMEOUT);

        assertThat(cluster.sent(PeerMessage::hasVoteRequest)).isEmpty();
    }

    @Test
    void d1_aLoneVoterWaitsForItsDisk() {
        var alone = Scenario.voters(A).elect(A).holdDisk(A).propose(A, "x").pass(2 * TIMING.diskStallMs());

        alone.releaseDisk(A);

        assertThat(alone.appliedOn(A)).containsExactly("x");
        assertThat(alone.raft(A).term()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void disksThatAreSlowButNotHungStillElectALeader(int size) {
        int[] nodes = IntStream.rangeClosed(1, size).toArray();
        var slow = Scenario.voters(nodes).elect(A).restart(nodes);
        IntStream.of(nodes).forEach(node -> slow.slowDisk(node, TIMING.diskStallMs() / 2));

        slow.pass(100 * TIMEOUT);

        assertThat(slow.leaders()).as("leaders by term %d", slow.raft(A).term()).hasSize(1);
    }

    @Test
    void d1_aLeaderStepsDownWhenOneWriteHasTakenFourTimeoutsAndNoSooner() {
        cluster.pass(TIMEOUT).holdDisk(A).propose(A, "x").pass(4 * TIMEOUT - TIMING.tickMs());
        assertThat(cluster.leaders()).containsExactly(A);

        assertThat(cluster.pass(TIMING.tickMs()).leaders()).isEmpty();
    }
}
