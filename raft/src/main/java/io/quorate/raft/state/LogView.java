package io.quorate.raft.state;

import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.SnapshotMeta;
import java.util.List;

/** A node's log and snapshots, to read. */
public interface LogView {
    /** The index just before the first entry: 0, or that of the oldest snapshot. */
    long startIndex();

    long lastIndex();

    long lastTerm();

    long commitIndex();

    /** The term of an index from {@link #startIndex} through {@link #lastIndex}. */
    long termAt(long index);

    /** At least the entry at {@code first}, and those after it through {@code last} until they reach the size. */
    List<Entry> entries(long first, long last, int maxBytes);

    /** Oldest first. The log goes on without a gap from each. */
    List<SnapshotMeta> snapshots();

    /** The last of {@link #snapshots}, or an empty one at index 0. */
    default SnapshotMeta newestSnapshot() {
        List<SnapshotMeta> kept = snapshots();
        return kept.isEmpty() ? SnapshotMeta.getDefaultInstance() : kept.getLast();
    }

    /** Whether a leader's snapshot has replaced the log and is not yet readable from the store. */
    boolean isInstalling();

    /** The size of the entries that are not yet both committed and synced here. */
    long backlogBytes();
}
