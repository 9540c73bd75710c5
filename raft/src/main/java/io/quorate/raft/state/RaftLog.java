package io.quorate.raft.state;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreReader;
import io.quorate.raft.store.StoredState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The log as it will be once every queued write is done, and how much of it is durable and committed. */
public final class RaftLog implements LogView {
    private final StoreReader store;
    private final WriteQueue writes;
    private final Voters voters;
    private final LogTail tail;
    private final List<SnapshotMeta> snapshots;

    /** The first index of each term from {@link #startIndex} on, and the term. */
    private final NavigableMap<Long, Long> termStarts;

    /** The membership at {@link #startIndex}, and each later one. The last is in force, committed or not (thesis §4.1). */
    private final NavigableMap<Long, Membership> memberships;

    private Membership founders = Membership.getDefaultInstance();
    private long membershipIndex;
    private long startIndex;
    private long lastTerm;
    private long commitIndex;
    private long savedCommitIndex;
    private long durableIndex;
    private long durableAfterWrite;
    private long installWrite;

    public RaftLog(StoredState stored, StoreReader store, WriteQueue writes, Voters voters) {
        this.voters = voters;
        this.store = store;
        this.writes = writes;
        this.tail = new LogTail(stored.lastIndex() + 1);
        this.snapshots = new ArrayList<>(stored.snapshots());
        this.termStarts = new TreeMap<>(stored.termStarts());
        this.startIndex = stored.startIndex();
        termStarts.put(startIndex, startIndex == 0 ? 0 : snapshots.get(0).getTerm());
        this.lastTerm = stored.lastTerm();
        this.commitIndex = Math.max(stored.commitIndex(), newestSnapshot().getIndex());
        this.savedCommitIndex = commitIndex;
        this.durableIndex = stored.lastIndex();
        this.memberships = new TreeMap<>(stored.memberships());
        memberships.put(
                startIndex, startIndex == 0 ? founders : snapshots.get(0).getMembership());
        verify(commitIndex <= durableIndex, "commit %s is past the stored log's end, %s", commitIndex, durableIndex);
    }

    /** Puts the voters in force, once the node knows who founded its cluster. */
    public void found(Membership founders) {
        this.founders = founders;
        startWith(membershipAt(startIndex));
    }

    /** A log that starts from nothing, or from a backup, starts with no voters of its own. */
    private void startWith(Membership membership) {
        memberships.put(startIndex, membership.getVotersCount() == 0 ? founders : membership);
        updateVoters();
    }

    /**
     * Whether that replica may stand for election. One that an uncommitted change leaves out still may: it can be the only
     * node with that entry, and would then refuse every other candidate its vote (thesis §4.2.2).
     */
    public boolean mayStand(Replica replica) {
        return voters.contains(replica)
                || (membershipIndex() > commitIndex
                        && Voters.isAmong(membershipAt(membershipIndex() - 1).getOutgoingVotersList(), replica));
    }

    public long membershipIndex() {
        return membershipIndex;
    }

    public Membership membershipAt(long index) {
        return verifyNotNull(memberships.floorEntry(index)).getValue();
    }

    private void updateVoters() {
        membershipIndex = memberships.lastKey();
        voters.set(membershipAt(membershipIndex));
    }

    @Override
    public long startIndex() {
        return startIndex;
    }

    @Override
    public long lastIndex() {
        return tail.lastIndex();
    }

    @Override
    public long lastTerm() {
        return lastTerm;
    }

    @Override
    public long commitIndex() {
        return commitIndex;
    }

    public long durableIndex() {
        return durableIndex;
    }

    @Override
    public long backlogBytes() {
        return tail.unsettledBytes();
    }

    @Override
    public long termAt(long index) {
        verify(index >= startIndex && index <= lastIndex(), "%s is outside the log after %s", index, startIndex);
        return verifyNotNull(termStarts.floorEntry(index)).getValue();
    }

    /** Whether this log holds, or has in a snapshot, a current leader's entry with that index and term. */
    public boolean matches(long index, long term) {
        // What is committed is in every current leader's log (thesis §3.6).
        return index <= commitIndex || (index <= lastIndex() && termAt(index) == term);
    }

    /** The last index up to {@code index} whose term may be {@code term} or lower. It can be before the log's start. */
    public long lastWithTermAtMost(long index, long term) {
        long candidate = Math.min(index, lastIndex());
        while (candidate >= startIndex && termAt(candidate) > term) {
            candidate = verifyNotNull(termStarts.floorKey(candidate)) - 1;
        }
        return candidate;
    }

    @Override
    public List<Entry> entries(long first, long last, int maxBytes) {
        verify(first > startIndex && first <= last, "reading from %s in the log after %s", first, startIndex);
        verify(last <= lastIndex(), "reading to %s, past the end %s", last, lastIndex());
        return first >= tail.firstIndex()
                ? tail.read(first, last, maxBytes)
                : store.entries(first, Math.min(last, tail.firstIndex() - 1), maxBytes);
    }

    /** Adds consecutive entries, in place of what the log held from the first one's index on. */
    public void append(List<Entry> entries) {
        long first = entries.get(0).getIndex();
        if (first <= lastIndex()) {
            truncateFrom(first);
        }
        for (Entry entry : entries) {
            verify(entry.getTerm() >= lastTerm, "term %s follows term %s", entry.getTerm(), lastTerm);
            if (entry.getTerm() > lastTerm) {
                lastTerm = entry.getTerm();
                termStarts.put(entry.getIndex(), lastTerm);
            }
            tail.add(entry);
            if (entry.hasMembership()) {
                memberships.put(entry.getIndex(), entry.getMembership());
                updateVoters();
            }
        }
        writes.add(new StoreChange.AppendEntries(entries));
    }

    private void truncateFrom(long index) {
        verify(index > commitIndex, "truncating at %s would drop commit %s", index, commitIndex);
        tail.dropFrom(index);
        termStarts.tailMap(index, true).clear();
        lastTerm = termStarts.lastEntry().getValue();
        memberships.tailMap(index, true).clear();
        updateVoters();
        distrustAfter(index - 1);
    }

    /** What the disk holds after this index, or is about to, is no longer this log. */
    private void distrustAfter(long index) {
        durableIndex = Math.min(durableIndex, index);
        durableAfterWrite = Math.min(durableAfterWrite, index);
    }

    public void commitTo(long index) {
        verify(index <= lastIndex(), "committing %s, past the end %s", index, lastIndex());
        commitIndex = Math.max(commitIndex, index);
        tail.settleThrough(Math.min(commitIndex, durableIndex));
    }

    public void saveCommit() {
        if (commitIndex > savedCommitIndex) {
            savedCommitIndex = commitIndex;
            writes.add(new StoreChange.SaveCommit(commitIndex));
        }
    }

    /** Every change queued so far is about to go to the disk. */
    public void writeStarting() {
        saveCommit();
        durableAfterWrite = lastIndex();
    }

    public void writeFinished() {
        durableIndex = durableAfterWrite;
        tail.settleThrough(Math.min(commitIndex, durableIndex));
    }

    public void shrinkCache(int maxBytes) {
        tail.shrinkTo(maxBytes);
    }

    @Override
    public List<SnapshotMeta> snapshots() {
        return Collections.unmodifiableList(snapshots);
    }

    public ByteString chunk(SnapshotMeta snapshot, int chunk) {
        return store.chunk(snapshot, chunk);
    }

    @Override
    public boolean isInstalling() {
        return !writes.isDurable(installWrite);
    }

    public void addSnapshot(SnapshotMeta snapshot) {
        verify(snapshot.getIndex() <= commitIndex, "snapshot %s is past commit %s", snapshot.getIndex(), commitIndex);
        snapshots.add(snapshot);
        writes.add(new StoreChange.AddSnapshot(snapshot));
    }

    public void trimTo(SnapshotMeta snapshot) {
        verify(snapshots.contains(snapshot), "snapshot %s is not kept", snapshot.getIndex());
        snapshots.removeIf(older -> older.getIndex() < snapshot.getIndex());
        startAfter(snapshot);
        writes.add(new StoreChange.TrimTo(snapshot));
    }

    /** Replaces everything with a leader's snapshot, whose chunks are staged. */
    public void install(SnapshotMeta snapshot) {
        verify(!matches(snapshot.getIndex(), snapshot.getTerm()), "the log holds %s", snapshot.getIndex());
        distrustAfter(commitIndex);
        tail.restartAt(snapshot.getIndex() + 1);
        termStarts.clear();
        memberships.clear();
        snapshots.clear();
        snapshots.add(snapshot);
        startAfter(snapshot);
        lastTerm = snapshot.getTerm();
        commitIndex = snapshot.getIndex();
        installWrite = writes.add(new StoreChange.InstallSnapshot(snapshot));
    }

    private void startAfter(SnapshotMeta snapshot) {
        startIndex = snapshot.getIndex();
        termStarts.headMap(startIndex, false).clear();
        termStarts.put(startIndex, snapshot.getTerm());
        memberships.headMap(startIndex, false).clear();
        startWith(snapshot.getMembership());
    }
}
