package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.TIMING;
import static io.quorate.raft.Traffic.chunk;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.replication.Progress;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a leader tells its server about each follower. */
class ProgressTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A).pass(HEARTBEAT);

    private List<Integer> successors(int node) {
        return cluster.raft(node)
                .successors(cluster.nowMs())
                .map(Replica::getNodeId)
                .toList();
    }

    @Test
    void aFollowerIsSilentOneTimeoutAfterItsLastAnswer() {
        long heardAtMs = cluster.propose(A, "x").nowMs();
        Progress progress = cluster.progress(A, C);

        assertThat(progress.isHeardSince(heardAtMs - 1)).isTrue();
        assertThat(progress.isHeardSince(heardAtMs)).isFalse();
        assertThat(progress.isReachable(heardAtMs + TIMEOUT - 1)).isTrue();
        assertThat(progress.isReachable(heardAtMs + TIMEOUT)).isFalse();
    }

    @Test
    void aFollowerThatHasNotAnsweredThisLeaderIsNeitherHeardNorReachable() {
        Progress progress = cluster.isolate(C).transfer(A, B).progress(B, C);

        assertThat(progress.isHeardSince(0)).isFalse();
        assertThat(progress.isReachable(cluster.nowMs())).isFalse();
    }

    @Test
    void aFollowerAdvancesBySyncingAndNotByAnswering() {
        long syncedAtMs = cluster.propose(A, "x").nowMs();

        Progress progress =
                cluster.holdDisk(C).propose(A, "y").pass(2 * HEARTBEAT).progress(A, C);

        assertThat(progress.isHeardSince(syncedAtMs)).isTrue();
        assertThat(progress.hasAdvancedSince(syncedAtMs - 1)).isTrue();
        assertThat(progress.hasAdvancedSince(syncedAtMs)).isFalse();
        assertThat(progress.neededIndex()).isEqualTo(2);
    }

    @Test
    void aFollowerAdvancesByTakingANewChunkAndNotByAskingForOneAgain() {
        cluster.crash(C).propose(A, "x", "y", "z").snapshot(A).trim(A).pass(HEARTBEAT);
        long beforeMs = cluster.nowMs();

        long pausedAtMs = cluster.drop(chunk(1)).restart(C).pass(HEARTBEAT).nowMs();
        assertThat(cluster.progress(A, C).hasAdvancedSince(beforeMs)).isTrue();

        cluster.pass(HEARTBEAT).deliver(cluster.sent(PeerMessage::hasSnapshotPartReply));
        assertThat(cluster.progress(A, C).hasAdvancedSince(pausedAtMs)).isFalse();
    }

    @Test
    void aFollowerThatTrailsIsCaughtUpUntilItIsATimeoutBehind() {
        cluster.pass(TIMEOUT - HEARTBEAT).holdDisk(C).propose(A, "x").pass(TIMEOUT - TIMING.tickMs());
        assertThat(cluster.progress(A, C).isCaughtUp(cluster.nowMs())).isTrue();

        cluster.pass(TIMING.tickMs());
        assertThat(cluster.progress(A, C).isCaughtUp(cluster.nowMs())).isFalse();
    }

    @Test
    void successorsAreTheVotersThatAnswerAndTheLongestLogIsFirst() {
        cluster.join(A, D).holdDisk(B).propose(A, "x");
        assertThat(successors(A)).containsExactly(C, B);
        assertThat(successors(B)).isEmpty();

        cluster.crash(C).pass(TIMEOUT);
        assertThat(successors(A)).containsExactly(B);
    }
}
