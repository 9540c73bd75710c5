package io.quorate.raft.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.MemoryStore;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RaftLogTest {
    private final MemoryStore store = new MemoryStore(1, 1);
    private final WriteQueue writes = new WriteQueue();
    private final Voters voters = new Voters();
    private final RaftLog log = new RaftLog(store.recovered(), store, writes, voters);

    private static Entry entryAt(long index, long term) {
        return Entry.newBuilder().setIndex(index).setTerm(term).build();
    }

    private static Membership membership(long version) {
        return Membership.newBuilder()
                .setVersion(version)
                .addVoters(Member.getDefaultInstance())
                .build();
    }

    private static SnapshotMeta snapshotAt(long index, long term) {
        return SnapshotMeta.newBuilder()
                .setIndex(index)
                .setTerm(term)
                .setMembership(membership(1))
                .build();
    }

    private void sync() {
        log.writeStarting();
        store.write(writes.start(0));
        writes.finish();
        log.writeFinished();
    }

    @BeforeEach
    void appendThreeTerms() {
        log.append(List.of(entryAt(1, 2), entryAt(2, 2), entryAt(3, 4), entryAt(4, 4), entryAt(5, 6)));
    }

    @Test
    void aSearchForATermSkipsOnlyHigherOnesAndMayEndBeforeTheStart() {
        assertThat(LongStream.of(6, 5, 4, 3).map(term -> log.lastWithTermAtMost(9, term)))
                .containsExactly(5L, 4L, 4L, 2L);

        log.commitTo(3);
        log.addSnapshot(snapshotAt(3, 4));
        log.trimTo(snapshotAt(3, 4));
        assertThat(log.lastWithTermAtMost(3, 2)).isEqualTo(2);
    }

    @Test
    void anEntryLeavesTheBacklogOnceItIsCommittedAndSyncedInEitherOrder() {
        int size = entryAt(1, 2).getSerializedSize();

        log.commitTo(2);
        assertThat(log.backlogBytes()).isEqualTo(5L * size);
        sync();
        assertThat(log.backlogBytes()).isEqualTo(3L * size);
        log.commitTo(4);
        assertThat(log.backlogBytes()).isEqualTo(size);
    }

    @Test
    void aReadFromTheDiskStopsWhereItMayHoldWhatHasBeenOverwritten() {
        log.commitTo(2);
        sync();
        log.shrinkCache(0);

        log.append(List.of(entryAt(3, 7)));

        assertThat(log.entries(1, 3, 999)).containsExactly(entryAt(1, 2), entryAt(2, 2));
    }

    @Test
    void anInstallLeavesNoTermVotersOrSnapshotOfTheLogThatItReplaces() {
        log.append(
                List.of(entryAt(6, 6).toBuilder().setMembership(membership(9)).build()));
        log.commitTo(1);
        log.addSnapshot(snapshotAt(1, 2));

        log.install(snapshotAt(4, 7));
        log.append(List.of(entryAt(5, 7)));

        assertThat(log.termAt(5)).isEqualTo(7);
        assertThat(voters.membership()).isEqualTo(membership(1));
        assertThat(log.snapshots()).containsExactly(snapshotAt(4, 7));
    }

    @Test
    void nothingCommittedIsDroppedAndNothingMissingIsCommitted() {
        log.commitTo(2);

        assertThatThrownBy(() -> log.append(List.of(entryAt(2, 7)))).hasMessageContaining("would drop commit 2");
        assertThatThrownBy(() -> log.install(snapshotAt(3, 4))).hasMessageContaining("the log holds 3");
        assertThatThrownBy(() -> log.commitTo(6)).hasMessageContaining("past the end 5");
    }
}
