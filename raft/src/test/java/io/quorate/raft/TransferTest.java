package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.TIMING;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.PeerMessage;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransferTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A);

    @Test
    void e5a_theTargetCatchesUpAndWinsTheNextTerm() {
        cluster.hold(sentTo(C)).propose(A, "x", "y").transfer(A, C);
        assertThat(cluster.raft(A).canPropose()).isFalse();
        assertThat(cluster.sent(PeerMessage::hasTimeoutNow)).isEmpty();

        cluster.release().propose(C, "z");

        assertThat(cluster.leaders()).containsExactly(C);
        assertThat(cluster.raft(C).term()).isEqualTo(2);
        assertThat(cluster.appliedOn(A)).containsExactly("x", "y", "z");
    }

    @Test
    void e5a_aProposalMadeJustBeforeTheTransferIsKept() {
        cluster.raft(A).propose(ByteString.copyFromUtf8("unflushed"));

        cluster.transfer(A, B);

        assertThat(cluster.leaders()).containsExactly(B);
        assertThat(cluster.appliedOn(B)).containsExactly("unflushed");
    }

    @Test
    void aLostPromptIsRepeated() {
        cluster.drop(PeerMessage::hasTimeoutNow).transfer(A, B).heal().pass(HEARTBEAT);

        assertThat(cluster.leaders()).containsExactly(B);
    }

    @Test
    void e5b_aTransferToACutOffFollowerEndsAndWritesResume() {
        cluster.isolate(C).transfer(A, C);
        assertThat(cluster.raft(A).canPropose()).isFalse();

        cluster.pass(TIMING.patienceMs()).propose(A, "resumed").heal().pass(TIMEOUT);

        assertThat(cluster.leaders()).containsExactly(A);
        assertThat(cluster.appliedOn(C)).containsExactly("resumed");
    }

    @Test
    void e5c_nothingOfATransferOutlastsItsTerm() {
        cluster.hold(PeerMessage::hasTimeoutNow).transfer(A, C);
        List<PeerMessage> oldPrompts = cluster.takeHeld();
        cluster.hintLinkBroke(A, B, C);
        assertThat(cluster.leaders()).containsExactly(B);

        cluster.transfer(B, A).deliver(oldPrompts).propose(A, "accepted").pass(TIMEOUT);

        assertThat(cluster.leaders()).containsExactly(A);
        assertThat(cluster.raft(A).term()).isEqualTo(3);
        assertThat(cluster.appliedOn(C)).containsExactly("accepted");
    }
}
