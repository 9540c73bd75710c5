package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Origin;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.membership.Rejection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestoreTest {
    private final Scenario cluster = Scenario.voters(A, B, C);

    private void restore(String value, int... nodes) {
        Origin origin = Origin.newBuilder()
                .setClusterId("blue")
                .setDigest(ByteString.copyFromUtf8(value))
                .build();
        for (int node : nodes) {
            cluster.store(node).restore(origin, List.of(ByteString.copyFromUtf8(value)));
            cluster.restart(node);
        }
    }

    @Test
    void holdersOfOneBackupFoundAClusterOfItsName() {
        restore("saved", A, B, C);
        cluster.elect(A).propose(A, "new").restart(A, B, C).elect(B);

        assertThat(cluster.appliedOn(C)).containsExactly("saved", "new");
        assertThat(cluster.raft(C).founding().getHistory().getClusterId()).isEqualTo("blue");
    }

    @Test
    void aBlankNodeIsSentTheBackupAndGetsAVote() {
        restore("saved", A, B, C);
        cluster.elect(A)
                .wipe(C)
                .pass(3 * TIMEOUT)
                .restart(C)
                .crash(B)
                .pass(TIMEOUT)
                .propose(A, "new");

        assertThat(cluster.appliedOn(C)).containsExactly("saved", "new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsFoundedWhileOneHoldsAnotherBackupOrNone(boolean holdsAnother) {
        restore("saved", A, B);
        restore("other", holdsAnother ? new int[] {C} : new int[0]);
        cluster.pass(5 * TIMEOUT);

        assertThat(cluster.raft(A).founding()).isNull();
        assertThat(cluster.rejections())
                .contains(new Rejection("the two were not restored from the same backup", false));
    }

    @Test
    void aBlankNodeOfTheNewQuorumIsNotTakenInByASurvivorOfTheOld() {
        cluster.elect(A).crash(A, B).pass(3 * TIMEOUT);

        cluster.start(B, B, Scenario.charter(B, "", A, B, Scenario.D)).pass(5 * TIMEOUT);

        assertThat(cluster.sent(PeerMessage::hasHello))
                .anyMatch(hello -> hello.hasHistory() && hello.getTo().getNodeId() == B);
        assertThat(cluster.raft(B).founding()).isNull();
    }

    @Test
    void aRestoredNodeDoesNotJoinTheClusterThatIsStillRunning() {
        cluster.elect(A).wipe(C);
        restore("saved", C);
        cluster.pass(5 * TIMEOUT);

        assertThat(cluster.raft(C).founding()).isNull();
        assertThat(cluster.rejections())
                .isNotEmpty()
                .allMatch(
                        rejection -> rejection.byMember() && rejection.reason().contains("not restored"));
    }

    @Test
    void aSurvivorOfTheLostClusterDoesNotHoldUpTheFounding() {
        Scenario lost =
                Scenario.voters(A, B, C).elect(A).crash(A).forgetTraffic().hintLinkBroke(A, B);
        restore("saved", A, B, C);

        cluster.deliver(lost.sent(sentTo(A).and(PeerMessage::hasVoteRequest))).pass(HEARTBEAT);

        assertThat(cluster.raft(A).founding()).isNotNull();
    }
}
