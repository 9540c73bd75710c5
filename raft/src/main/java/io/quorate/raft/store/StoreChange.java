package io.quorate.raft.store;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.proto.raft.Vote;
import java.util.List;

/** One step of a {@link RaftStore#write}. */
public sealed interface StoreChange {
    record SaveFounding(Founding founding) implements StoreChange {}

    record SaveVote(Vote vote) implements StoreChange {}

    /** A lower bound on the commit index, so that a restarted node has something to serve before it finds a leader. */
    record SaveCommit(long index) implements StoreChange {}

    /** Adds consecutive entries, at least one. What the log held from the first one's index on is dropped. */
    record AppendEntries(List<Entry> entries) implements StoreChange {}

    /** Keeps a snapshot that {@link RaftStore#writeSnapshot} wrote. It is newer than all others. */
    record AddSnapshot(SnapshotMeta snapshot) implements StoreChange {}

    /** Removes bytes that {@link RaftStore#writeSnapshot} wrote and that will never be added. */
    record DiscardSnapshot(long index) implements StoreChange {}

    /** Drops the entries that a kept snapshot covers, and all older snapshots. The log then starts after it. */
    record TrimTo(SnapshotMeta snapshot) implements StoreChange {}

    /**
     * Sets aside a chunk of a leader's snapshot. Chunks come in order, and chunk 0 starts afresh. They need no sync, and
     * do not outlast a restart.
     */
    record StageChunk(int chunk, ByteString data) implements StoreChange {}

    /** Makes the staged chunks the only snapshot, and leaves an empty log that starts after it. */
    record InstallSnapshot(SnapshotMeta snapshot) implements StoreChange {}
}
