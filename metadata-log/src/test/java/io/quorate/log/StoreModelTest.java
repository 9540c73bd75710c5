package io.quorate.log;

import static io.quorate.log.Fixtures.NODE;
import static io.quorate.log.Fixtures.chunks;
import static io.quorate.log.Fixtures.entries;
import static io.quorate.log.Fixtures.snapshot;
import static io.quorate.log.Fixtures.stage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import io.quorate.proto.api.History;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.proto.raft.Vote;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoredState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

/** Any changes, grouped into writes in any way and with restarts between, leave what a list in memory would hold. */
class StoreModelTest {
    enum Step {
        APPEND,
        APPEND_LARGE,
        APPEND_IN_NEW_TERM,
        OVERWRITE,
        VOTE,
        FOUND,
        COMMIT,
        SNAPSHOT,
        DISCARD,
        TRIM,
        INSTALL,
        WRITE,
        REOPEN
    }

    private final NavigableMap<Long, Entry> log = new TreeMap<>();
    private final NavigableMap<Long, SnapshotMeta> snapshots = new TreeMap<>();
    private final List<StoreChange> pending = new ArrayList<>();
    private Founding founding;
    private Vote vote;
    private long term;
    private long commit;
    private long start;
    private Random random;
    private Path directory;
    private RocksStore store;

    @Property(tries = 150, seed = "20270102")
    void theStoreAgreesWithTheModel(@ForAll @Size(min = 20, max = 80) List<Step> steps, @ForAll long seed)
            throws IOException {
        log.clear();
        snapshots.clear();
        pending.clear();
        founding = null;
        vote = Vote.getDefaultInstance();
        term = 1;
        commit = 0;
        start = 0;
        random = new Random(seed);
        directory = Files.createTempDirectory("quorate-store");
        store = RocksStore.open(directory, NODE);
        try {
            for (Step step : steps) {
                take(step);
            }
            take(Step.REOPEN);
        } finally {
            store.close();
            Disk.deleteTree(directory);
        }
    }

    private void take(Step step) throws IOException {
        long newestSnapshot = snapshots.isEmpty() ? 0 : snapshots.lastKey();
        switch (step) {
            case APPEND -> appendFrom(last() + 1, term, 20);
            case APPEND_LARGE -> appendFrom(last() + 1, term, 9000);
            case APPEND_IN_NEW_TERM -> appendFrom(last() + 1, ++term, 20);
            case OVERWRITE -> appendFrom(random.nextLong(newestSnapshot, last() + 1) + 1, ++term, 20);
            case VOTE -> {
                vote = Vote.newBuilder().setTerm(++term).build();
                pending.add(new StoreChange.SaveVote(vote));
            }
            case FOUND -> {
                founding = Founding.newBuilder()
                        .setHistory(History.newBuilder().setClusterId("cluster-" + term))
                        .build();
                pending.add(new StoreChange.SaveFounding(founding));
            }
            case COMMIT -> {
                commit = last();
                pending.add(new StoreChange.SaveCommit(commit));
            }
            case SNAPSHOT, DISCARD -> {
                if (newestSnapshot < last()) {
                    snapshotAt(random.nextLong(newestSnapshot, last()) + 1, step == Step.SNAPSHOT);
                }
            }
            case TRIM -> {
                if (!snapshots.isEmpty()) {
                    startAfter(snapshots.ceilingKey(random.nextLong(newestSnapshot + 1)));
                    pending.add(new StoreChange.TrimTo(snapshot(start)));
                }
            }
            case INSTALL -> install(random.nextLong(newestSnapshot, last() + 10) + 1);
            case WRITE -> writeAndCompare();
            case REOPEN -> {
                writeAndCompare();
                reopenAndCompare();
            }
        }
    }

    private long last() {
        return start + log.size();
    }

    private void appendFrom(long first, long entryTerm, int size) {
        var membership = Membership.newBuilder().addVoters(Member.newBuilder().setAddress("from " + first));
        List<Entry> added = entries(first, first + random.nextInt(12), entryTerm, size).stream()
                .map(entry -> random.nextInt(10) == 0
                        ? entry.toBuilder().setMembership(membership).build()
                        : entry)
                .toList();
        log.tailMap(first).clear();
        added.forEach(entry -> log.put(entry.getIndex(), entry));
        pending.add(new StoreChange.AppendEntries(added));
    }

    private void snapshotAt(long index, boolean keep) {
        store.writeSnapshot(index, chunks(index).iterator());
        if (keep) {
            snapshots.put(index, snapshot(index));
        }
        pending.add(keep ? new StoreChange.AddSnapshot(snapshot(index)) : new StoreChange.DiscardSnapshot(index));
    }

    private void install(long index) {
        log.clear();
        snapshots.put(index, snapshot(index));
        startAfter(index);
        pending.addAll(stage(index));
        pending.add(new StoreChange.InstallSnapshot(snapshot(index)));
    }

    private void startAfter(long index) {
        start = index;
        log.headMap(index, true).clear();
        snapshots.headMap(index).clear();
    }

    private void writeAndCompare() throws IOException {
        store.write(pending);
        pending.clear();
        compareReads();
    }

    private void reopenAndCompare() throws IOException {
        Replica self = store.recovered().self();
        store.close();
        store = RocksStore.open(directory, NODE);
        NavigableMap<Long, Long> termStarts = new TreeMap<>();
        log.forEach((index, entry) -> {
            if (!termStarts.containsValue(entry.getTerm())) {
                termStarts.put(index, entry.getTerm());
            }
        });
        assertThat(store.recovered())
                .isEqualTo(new StoredState(
                        self,
                        founding,
                        vote,
                        commit,
                        List.copyOf(snapshots.values()),
                        start,
                        last(),
                        termStarts,
                        Maps.transformValues(Maps.filterValues(log, Entry::hasMembership), Entry::getMembership)));
        compareReads();
    }

    private void compareReads() throws IOException {
        assertThatThrownBy(() -> store.entries(start, start, 1)).hasMessageContaining("is gone");
        assertThatThrownBy(() -> store.entries(last() + 1, last() + 1, 1)).hasMessageContaining("is missing");
        if (!log.isEmpty()) {
            compareEntries(start + 1, last(), Integer.MAX_VALUE);
            long first = random.nextLong(start, last()) + 1;
            compareEntries(first, random.nextLong(first, last() + 1), random.nextInt(1 << random.nextInt(17)));
        }
        snapshots.forEach((index, snapshot) ->
                assertThat(store.chunk(snapshot, 2)).isEqualTo(chunks(index).get(2)));
        assertThat(Disk.list(directory.resolve("snapshots"))).hasSize(snapshots.size());
    }

    private void compareEntries(long first, long last, int maxBytes) {
        List<Entry> expected = new ArrayList<>();
        long bytes = 0;
        do {
            Entry entry = log.get(first + expected.size());
            expected.add(entry);
            bytes += entry.getSerializedSize();
        } while (first + expected.size() <= last && bytes < maxBytes);
        assertThat(store.entries(first, last, maxBytes)).isEqualTo(expected);
    }
}
