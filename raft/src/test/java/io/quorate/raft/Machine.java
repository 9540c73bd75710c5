package io.quorate.raft;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.reads.ReadGrant;
import io.quorate.raft.state.LogView;
import io.quorate.raft.store.Chunks;
import io.quorate.raft.store.MemoryStore;
import io.quorate.raft.store.StoreChange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** One node of a {@link Scenario}: a disk, and the Raft that runs on it. Its state is the list of committed values. */
final class Machine {
    private static final AtomicLong DIRECTORY_IDS = new AtomicLong();

    final MemoryStore store;
    Charter charter;
    Raft raft;
    List<ReadGrant> grants;
    boolean diskHeld;
    long writeTakesMs;

    private final SplittableRandom random;
    private List<StoreChange> write = List.of();
    private long writeStartedAtMs;

    Machine(int nodeId, Charter charter) {
        this.store = new MemoryStore(nodeId, DIRECTORY_IDS.incrementAndGet());
        this.charter = charter;
        this.random = new SplittableRandom(nodeId);
    }

    boolean isUp() {
        return raft != null;
    }

    void start() {
        crash();
        grants = new ArrayList<>();
        raft = new Raft(charter, Scenario.TIMING, Scenario.LIMITS, store, random);
    }

    void crash() {
        raft = null;
        write = List.of();
        diskHeld = false;
        store.reopen();
    }

    /** Flushes, for as long as the disk keeps up. */
    void run(Network network, long nowMs) {
        flush(network, nowMs);
        while (!write.isEmpty() && !diskHeld && nowMs >= writeStartedAtMs + writeTakesMs) {
            finishWrite();
            flush(network, nowMs);
        }
    }

    private void flush(Network network, long nowMs) {
        Effects effects = raft.flush(nowMs);
        effects.messages().forEach(network::send);
        grants.addAll(effects.grants());
        if (!effects.write().isEmpty()) {
            write = effects.write();
            writeStartedAtMs = nowMs;
        }
    }

    void finishWrite() {
        store.write(write);
        write = List.of();
        raft.written();
    }

    /** Snapshots the committed state, one chunk to a value. */
    void snapshot() {
        long index = raft.log().commitIndex();
        List<ByteString> chunks =
                applied().stream().map(ByteString::copyFromUtf8).toList();
        store.writeSnapshot(index, chunks.iterator());
        raft.addSnapshot(SnapshotMeta.newBuilder()
                .setIndex(index)
                .addAllChunks(chunks.stream().map(Chunks::describe).toList()));
    }

    List<String> applied() {
        return valuesThrough(raft.log().commitIndex());
    }

    List<String> valuesThrough(long last) {
        LogView log = raft.log();
        SnapshotMeta snapshot = log.newestSnapshot();
        var values = new ArrayList<String>();
        for (int chunk = 0; chunk < snapshot.getChunksCount(); chunk++) {
            values.add(store.chunk(snapshot, chunk).toStringUtf8());
        }
        for (long index = snapshot.getIndex() + 1; index <= last; index++) {
            values.addAll(valuesOf(log.entries(index, index, 1)));
        }
        return values;
    }

    static List<String> valuesOf(Collection<Entry> entries) {
        return entries.stream()
                .filter(Entry::hasData)
                .map(entry -> entry.getData().toStringUtf8())
                .toList();
    }
}
