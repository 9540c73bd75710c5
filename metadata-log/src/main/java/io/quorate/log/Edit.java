package io.quorate.log;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Maps;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.proto.raft.Vote;
import io.quorate.proto.store.Head;
import io.quorate.proto.store.Outline;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** The net effect of one write's changes, worked out in memory so that a later change can undo an earlier one. */
final class Edit {
    private final Head.Builder head;
    private Outline outline;
    private long lastTerm;
    private long keptThrough;
    private final List<Entry> appended = new ArrayList<>();
    private final List<Long> droppedSnapshots = new ArrayList<>();
    private boolean votesOrFounds;

    Edit(Contents before) {
        head = before.head().toBuilder().setWrite(before.head().getWrite() + 1);
        outline = before.outline();
        lastTerm = before.lastTerm();
        keptThrough = head.getLastIndex();
    }

    Contents result() {
        return new Contents(head.build(), outline, lastTerm);
    }

    /** Entries that were stored before this write are dropped if they lie after this index. */
    long keptThrough() {
        return keptThrough;
    }

    List<Entry> appended() {
        return appended;
    }

    /** The indexes of those whose files are no longer needed. */
    List<Long> droppedSnapshots() {
        return droppedSnapshots;
    }

    boolean votesOrFounds() {
        return votesOrFounds;
    }

    void saveFounding(Founding founding) {
        votesOrFounds = true;
        change(next -> next.setFounding(founding));
    }

    void saveVote(Vote vote) {
        votesOrFounds = true;
        change(next -> next.setVote(vote));
    }

    void saveCommit(long index) {
        head.setCommitIndex(index);
    }

    void append(List<Entry> entries) {
        long first = entries.get(0).getIndex();
        long start = outline.getStartIndex();
        verify(first > start, "appending %s to a log that starts after %s", first, start);
        if (first <= head.getLastIndex()) {
            dropAfter(first - 1);
        }
        for (Entry entry : entries) {
            long last = head.getLastIndex();
            verify(entry.getIndex() == last + 1, "appending %s to a log that ends at %s", entry.getIndex(), last);
            head.setLastIndex(entry.getIndex());
            if (entry.hasMembership()) {
                change(next -> next.putMemberships(entry.getIndex(), entry.getMembership()));
            }
            if (entry.getTerm() != lastTerm) {
                lastTerm = entry.getTerm();
                change(next -> next.putTermStarts(entry.getIndex(), entry.getTerm()));
            }
        }
        appended.addAll(entries);
    }

    void addSnapshot(SnapshotMeta snapshot) {
        for (SnapshotMeta kept : outline.getSnapshotsList()) {
            verify(snapshot.getIndex() > kept.getIndex(), "snapshot %s after %s", snapshot.getIndex(), kept.getIndex());
        }
        droppedSnapshots.removeIf(index -> index == snapshot.getIndex());
        change(next -> next.addSnapshots(snapshot));
    }

    void discardSnapshot(long index) {
        if (!result().keepsSnapshot(index)) {
            droppedSnapshots.add(index);
        }
    }

    void trimTo(SnapshotMeta snapshot) {
        long start = snapshot.getIndex();
        List<SnapshotMeta> snapshots = outline.getSnapshotsList();
        int position = snapshots.indexOf(snapshot);
        verify(position >= 0, "trimming to snapshot %s, which is not kept", start);
        verify(start <= head.getLastIndex(), "trimming to %s a log that ends at %s", start, head.getLastIndex());

        NavigableMap<Long, Long> before = new TreeMap<>(outline.getTermStartsMap());
        NavigableMap<Long, Long> after = new TreeMap<>(before.tailMap(start + 1));
        if (start < head.getLastIndex()) {
            after.put(start + 1, before.floorEntry(start + 1).getValue());
        }
        setTermStarts(after);
        keepMemberships(index -> index > start);
        appended.removeIf(entry -> entry.getIndex() <= start);
        snapshots.subList(0, position).forEach(older -> droppedSnapshots.add(older.getIndex()));
        change(next -> next.setStartIndex(start)
                .clearSnapshots()
                .addAllSnapshots(snapshots.subList(position, snapshots.size())));
    }

    void install(SnapshotMeta snapshot) {
        addSnapshot(snapshot);
        dropAfter(snapshot.getIndex());
        trimTo(snapshot);
    }

    private void dropAfter(long index) {
        keptThrough = Math.min(keptThrough, index);
        appended.removeIf(entry -> entry.getIndex() > index);
        head.setLastIndex(index);
        keepMemberships(kept -> kept <= index);
        setTermStarts(new TreeMap<>(outline.getTermStartsMap()).headMap(index, true));
    }

    private void keepMemberships(LongPredicate byIndex) {
        var kept = Maps.filterKeys(outline.getMembershipsMap(), byIndex::test);
        change(next -> next.clearMemberships().putAllMemberships(kept));
    }

    private void setTermStarts(NavigableMap<Long, Long> termStarts) {
        change(next -> next.clearTermStarts().putAllTermStarts(termStarts));
        lastTerm = Contents.lastTermOf(outline);
    }

    private void change(Consumer<Outline.Builder> change) {
        Outline.Builder next = outline.toBuilder().setWrite(head.getWrite());
        change.accept(next);
        outline = next.build();
        head.setOutlineWrite(head.getWrite());
    }
}
