package io.quorate.log;

import io.quorate.proto.store.Head;
import io.quorate.proto.store.Outline;
import io.quorate.raft.store.StoredState;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that the database holds after some write, but for the entries themselves.
 *
 * @param lastTerm that of the log's last entry, or -1 if the log is empty
 */
record Contents(Head head, Outline outline, long lastTerm) {
    Contents(Head head, Outline outline) {
        this(head, outline, lastTermOf(outline));
    }

    static long lastTermOf(Outline outline) {
        return outline.getTermStartsMap().entrySet().stream()
                .max(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .orElse(-1L);
    }

    long startIndex() {
        return outline.getStartIndex();
    }

    long lastIndex() {
        return head.getLastIndex();
    }

    boolean keepsSnapshot(long index) {
        return outline.getSnapshotsList().stream().anyMatch(kept -> kept.getIndex() == index);
    }

    /** Whether the write that led here changed more than the head and the log's tail. */
    boolean hasNewOutline() {
        return outline.getWrite() == head.getWrite();
    }

    StoredState toStoredState() {
        return new StoredState(
                outline.getSelf(),
                outline.hasFounding() ? outline.getFounding() : null,
                outline.getVote(),
                head.getCommitIndex(),
                outline.getSnapshotsList(),
                startIndex(),
                lastIndex(),
                Collections.unmodifiableNavigableMap(new TreeMap<>(outline.getTermStartsMap())),
                outline.getMembershipsMap());
    }
}
