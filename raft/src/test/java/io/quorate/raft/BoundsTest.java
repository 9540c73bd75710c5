package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.TIMING;
import static io.quorate.raft.Scenario.addressOf;
import static io.quorate.raft.Traffic.sentBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Hello;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.LogView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a node keeps for its peers is bounded, however many they are and however long a disk hangs. */
class BoundsTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A).forgetTraffic();

    private static Replica stranger(int nodeId) {
        return Replica.newBuilder().setNodeId(nodeId).build();
    }

    /** Hellos from nodes 100 and up, which have the founding. */
    private List<PeerMessage> hellosTo(int node, int count) {
        return IntStream.range(100, 100 + count)
                .mapToObj(nodeId -> PeerMessage.newBuilder()
                        .setHistory(cluster.raft(A).founding().getHistory())
                        .setFrom(stranger(nodeId))
                        .setFromAddress(addressOf(nodeId))
                        .setToAddress(addressOf(node))
                        .setHello(Hello.getDefaultInstance())
                        .build())
                .toList();
    }

    @Test
    void aLeaderTakesSixteenLearners() {
        assertThat(cluster.deliver(hellosTo(A, 17)).raft(A).followers()).hasSize(2 + 16);
    }

    @Test
    void onlyTheAddressesOfTheLatest64PeersAreKept() {
        Roster roster = cluster.deliver(hellosTo(B, 65)).raft(B).roster();

        assertThat(roster.addressOf(stranger(100))).isEmpty();
        assertThat(roster.addressOf(stranger(101))).isEqualTo(addressOf(101));
    }

    @Test
    void messagesAreDroppedOnlyOnceManyWaitForAVoteToBeSynced() {
        List<PeerMessage> hellos = Collections.nCopies(1100, hellosTo(C, 1).get(0));
        assertThat(cluster.deliver(hellos).sent(sentBy(C))).hasSize(1100);

        cluster.holdDisk(C)
                .transfer(A, B)
                .forgetTraffic()
                .deliver(hellos)
                .isolate(C)
                .releaseDisk(C);
        // One acknowledgement follows the sync.
        assertThat(cluster.sent(sentBy(C))).hasSize(1024 + 1);
    }

    @Test
    void settledEntriesLeaveMemoryAtTheNextTick() {
        LogView log = cluster.propose(A, "x").raft(A).log();
        int reads = cluster.store(A).entryReads();

        log.entries(2, 2, 1);
        assertThat(cluster.store(A).entryReads()).isEqualTo(reads);

        cluster.pass(TIMING.tickMs());
        log.entries(2, 2, 1);
        assertThat(cluster.store(A).entryReads()).isEqualTo(reads + 1);
    }

    @Test
    void theLogListsOnlyTheLatest32ThatWereRemoved() {
        List<Replica> removed = new ArrayList<>();
        for (int i = 0; i < 17; i++) {
            List.of(B, C).forEach(node -> removed.add(cluster.raft(node).self()));
            cluster.change(A, A).join(A, B, C).change(A, A, B, C);
        }

        assertThat(cluster.raft(A).roster().inForce().getRemovedList()).isEqualTo(removed.subList(2, 34));
    }

    @Test
    void anEntryMayBeAsLargeAsAMessageAllowsAndNoLarger() {
        Raft leader = cluster.raft(A);

        assertThat(leader.propose(ByteString.copyFrom(new byte[Limits.MAX_ENTRY_BYTES])))
                .isEqualTo(2);
        assertThatThrownBy(() -> leader.propose(ByteString.copyFrom(new byte[Limits.MAX_ENTRY_BYTES + 1])))
                .hasMessageContaining("cannot be replicated");
    }
}
