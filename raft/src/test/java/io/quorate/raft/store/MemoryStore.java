package io.quorate.raft.store;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Origin;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.proto.raft.Vote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What a disk holds. A write that was never passed to it is lost, and {@link #reopen} drops what was never synced. */
public final class MemoryStore implements RaftStore {
    private final Replica self;
    private final NavigableMap<Long, Entry> entries = new TreeMap<>();
    private final List<SnapshotMeta> snapshots = new ArrayList<>();
    private final Map<Long, List<ByteString>> files = new HashMap<>();
    private final List<ByteString> staged = new ArrayList<>();
    private Founding founding;
    private Vote vote = Vote.getDefaultInstance();
    private long commitIndex;
    private long startIndex;
    private boolean condemned;
    private boolean failing;
    private boolean failedWriteLands;
    private boolean failed;
    private int trims;
    private int installs;
    private int truncations;
    private int entryReads;

    public MemoryStore(int nodeId, long directoryId) {
        self = Replica.newBuilder()
                .setNodeId(nodeId)
                .setDirectoryId(Uuid.newBuilder().setLow(directoryId))
                .build();
    }

    public void reopen() {
        failed = false;
        staged.clear();
        files.keySet().removeIf(index -> snapshots.stream().noneMatch(kept -> kept.getIndex() == index));
    }

    /** Whether that entry would be there after a crash, by itself or within a snapshot. */
    public boolean holds(Entry entry) {
        return entry.getIndex() <= startIndex || entry.equals(entries.get(entry.getIndex()));
    }

    public Replica self() {
        return self;
    }

    /** Leaves what a restore does: one snapshot, with no voters. */
    public void restore(Origin origin, List<ByteString> chunks) {
        staged.addAll(chunks);
        apply(new StoreChange.InstallSnapshot(SnapshotMeta.newBuilder()
                .setIndex(1)
                .setOrigin(origin)
                .addAllChunks(Lists.transform(chunks, Chunks::describe))
                .build()));
    }

    public boolean isCondemned() {
        return condemned;
    }

    @Override
    public void condemn(String finding) {
        condemned = true;
    }

    public boolean isFounded() {
        return founding != null;
    }

    public Vote vote() {
        return vote;
    }

    /** Has the next write report a failure, with or without having reached the disk. */
    public void failNextWrite(boolean lands) {
        failing = true;
        failedWriteLands = lands;
    }

    public boolean hasFailed() {
        return failed;
    }

    /** Compares logs as a voter does. */
    boolean isAtLeastAsNewAs(MemoryStore other) {
        return lastTerm() != other.lastTerm() ? lastTerm() > other.lastTerm() : lastIndex() >= other.lastIndex();
    }

    private long lastTerm() {
        return !entries.isEmpty()
                ? entries.lastEntry().getValue().getTerm()
                : startIndex == 0 ? 0 : snapshots.get(0).getTerm();
    }

    public int trims() {
        return trims;
    }

    public int installs() {
        return installs;
    }

    public int entryReads() {
        return entryReads;
    }

    public int truncations() {
        return truncations;
    }

    @Override
    public StoredState recovered() {
        var termStarts = new TreeMap<Long, Long>();
        for (Entry entry : entries.values()) {
            if (termStarts.isEmpty() || termStarts.lastEntry().getValue() != entry.getTerm()) {
                termStarts.put(entry.getIndex(), entry.getTerm());
            }
        }
        return new StoredState(
                self,
                founding,
                vote,
                commitIndex,
                List.copyOf(snapshots),
                startIndex,
                lastIndex(),
                termStarts,
                Map.copyOf(
                        Maps.transformValues(Maps.filterValues(entries, Entry::hasMembership), Entry::getMembership)));
    }

    @Override
    public void write(List<StoreChange> changes) {
        if (!failed && (!failing || failedWriteLands)) {
            changes.forEach(this::apply);
        }
        failed |= failing;
        failing = false;
        if (failed) {
            throw new StoreException("The sync failed.");
        }
    }

    private void apply(StoreChange change) {
        switch (change) {
            case StoreChange.SaveFounding save -> founding = save.founding();
            case StoreChange.SaveVote save -> vote = save.vote();
            case StoreChange.SaveCommit save -> commitIndex = save.index();
            case StoreChange.AppendEntries append -> append(append.entries());
            case StoreChange.AddSnapshot add -> {
                long index = add.snapshot().getIndex();
                verify(files.containsKey(index) && snapshots.stream().allMatch(kept -> kept.getIndex() < index));
                snapshots.add(add.snapshot());
            }
            case StoreChange.DiscardSnapshot discard -> verifyNotNull(files.remove(discard.index()));
            case StoreChange.TrimTo trim -> {
                verify(snapshots.contains(trim.snapshot()));
                startAfter(trim.snapshot().getIndex());
                trims++;
            }
            case StoreChange.StageChunk stage -> {
                staged.subList(stage.chunk() == 0 ? 0 : staged.size(), staged.size())
                        .clear();
                verify(stage.chunk() == staged.size(), "chunk %s after %s others", stage.chunk(), staged.size());
                staged.add(stage.data());
            }
            case StoreChange.InstallSnapshot install -> {
                verify(staged.stream()
                        .map(Chunks::describe)
                        .toList()
                        .equals(install.snapshot().getChunksList()));
                files.put(install.snapshot().getIndex(), List.copyOf(staged));
                staged.clear();
                snapshots.add(install.snapshot());
                entries.clear();
                startAfter(install.snapshot().getIndex());
                installs++;
            }
        }
    }

    private void append(List<Entry> appended) {
        long first = appended.get(0).getIndex();
        verify(
                first > startIndex && first <= lastIndex() + 1,
                "appending %s to a log that ends at %s",
                first,
                lastIndex());
        truncations += first <= lastIndex() ? 1 : 0;
        entries.tailMap(first, true).clear();
        appended.forEach(entry -> entries.put(entry.getIndex(), entry));
    }

    private void startAfter(long index) {
        startIndex = index;
        entries.headMap(index, true).clear();
        snapshots.stream().filter(kept -> kept.getIndex() < index).forEach(older -> files.remove(older.getIndex()));
        snapshots.removeIf(kept -> kept.getIndex() < index);
    }

    private long lastIndex() {
        return startIndex + entries.size();
    }

    @Override
    public void writeSnapshot(long index, Iterator<ByteString> chunks) {
        files.put(index, Lists.newArrayList(chunks));
    }

    @Override
    public List<Entry> entries(long first, long last, int maxBytes) {
        entryReads++;
        var read = new ArrayList<Entry>();
        for (long index = first, bytes = 0; index <= last && bytes < maxBytes; index++) {
            Entry entry = entries.get(index);
            if (entry == null) {
                throw new StoreException("Entry " + index + " is not on the disk.");
            }
            read.add(entry);
            bytes += entry.getSerializedSize();
        }
        return read;
    }

    @Override
    public ByteString chunk(SnapshotMeta snapshot, int chunk) {
        List<ByteString> file = files.get(snapshot.getIndex());
        if (file == null || !Chunks.matches(snapshot, chunk, file.get(chunk))) {
            throw new StoreException("Snapshot " + snapshot.getIndex() + " is not on the disk.");
        }
        return file.get(chunk);
    }
}
