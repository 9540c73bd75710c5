package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.VerifyException;
import com.google.common.collect.Iterables;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.state.LogView;
import io.quorate.raft.store.StoreChange;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A node stops rather than go on from what cannot be true, be it a peer's word or its driver's. */
class GuardsTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A).propose(A, "x");
    private final Raft leader = cluster.raft(A);

    private static void assertStops(Runnable step, String why) {
        assertThatThrownBy(step::run).isInstanceOf(VerifyException.class).hasMessageContaining(why);
    }

    private PeerMessage.Builder last(Predicate<PeerMessage> which) {
        return Iterables.getLast(cluster.sent(which)).toBuilder();
    }

    @Test
    void aSecondLeaderOfOneTerm() {
        PeerMessage append = last(sentTo(B))
                .setFrom(cluster.raft(B).self())
                .setTo(leader.self())
                .build();

        assertStops(() -> leader.receive(append, 0), "controller 2 also leads term 1");
    }

    @Test
    void aFollowerThatMatchesMoreThanTheLeaderHas() {
        PeerMessage.Builder accepted = last(PeerMessage::hasAppendAccepted);
        accepted.getAppendAcceptedBuilder().setMatchedIndex(3);

        assertStops(() -> leader.receive(accepted.build(), 0), "matches 3, past the end 2");
    }

    @ParameterizedTest
    @CsvSource({"4, 1, entry 4 does not follow 2", "3, 0, term 0 follows term 1"})
    void anEntryThatDoesNotContinueTheLog(long index, long term, String why) {
        PeerMessage.Builder append = last(sentTo(B));
        append.getAppendBuilder().addEntriesBuilder().setIndex(index).setTerm(term);

        assertStops(() -> cluster.receive(append.build()), why);
    }

    @Test
    void aDiskThatHasLostWhatItCallsCommitted() {
        cluster.store(B).write(List.of(new StoreChange.SaveCommit(3)));

        assertStops(() -> cluster.restart(B), "commit 3 is past the stored log's end, 2");
    }

    @Test
    void aProposalOrAChangeDuringATransfer() {
        cluster.isolate(B).transfer(A, B);

        assertStops(() -> cluster.propose(A, "y"), "not taking proposals");
        assertStops(() -> cluster.change(A, A), "not taking proposals");
    }

    @Test
    void aChangeDuringAnother() {
        cluster.isolate(A).change(A, A);

        assertStops(() -> cluster.change(A, B), "while another may be under way");
    }

    @Test
    void aTransferToItselfOrAStranger() {
        assertStops(() -> leader.transferTo(leader.self(), 0), "cannot hand over");
        assertStops(() -> leader.transferTo(Replica.getDefaultInstance(), 0), "cannot hand over");
    }

    @Test
    void aWriteThatEndsAlthoughNoneBegan() {
        assertStops(leader::written, "no write is under way");
    }

    @Test
    void aSnapshotOfWhatIsNotCommittedOrATrimToOneThatIsNotKept() {
        cluster.isolate(A).propose(A, "y");

        assertStops(() -> leader.addSnapshot(SnapshotMeta.newBuilder().setIndex(3)), "snapshot 3 is past commit 2");
        assertStops(() -> leader.trimTo(SnapshotMeta.newBuilder().setIndex(2).build()), "snapshot 2 is not kept");
    }

    @Test
    void aReadOutsideTheLog() {
        LogView log = cluster.snapshot(A).trim(A).propose(A, "y").raft(A).log();

        assertStops(() -> log.termAt(1), "1 is outside the log");
        assertStops(() -> log.termAt(4), "4 is outside the log");
        assertStops(() -> log.entries(2, 3, 1), "reading from 2");
        assertStops(() -> log.entries(3, 4, 1), "reading to 4");
    }
}
