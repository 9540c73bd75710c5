package io.quorate.log;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Verify.verify;

import com.google.common.collect.Iterators;
import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.RaftStore;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreException;
import io.quorate.raft.store.StoredState;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's durable state in a data directory. A write is one RocksDB batch and one sync.
 *
 * <p>A store that opens holds every write that it acknowledged: {@link #open} checks the whole log and every snapshot,
 * and refuses a directory that has lost any. Two losses can go unseen:
 *
 * <ul>
 *   <li>A power cut <em>and</em> damage to the entries synced in the second or so before it. The mark that counts
 *       writes is synced only that often, so they look like a torn tail. Votes and the founding are not exposed, since
 *       the mark is synced with them, and nothing is exposed when just the process dies.
 *   <li>The whole directory being put back to an earlier copy of itself, mark and all.
 * </ul>
 */
public final class RocksStore implements RaftStore, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RocksStore.class);

    private final Path directory;
    private final Quarantine quarantine;
    private final boolean repaired;
    private final Database database;
    private final SnapshotFiles snapshots;
    private final Writer writer;
    private final StoredState recovered;
    private final Closeable resources;

    // Using RocksDB after closing it crashes the JVM, so calls share this lock and close takes it alone.
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();
    private volatile boolean closed;

    /**
     * Opens node {@code nodeId}'s directory, or makes one with a new directory id if there is none or it is empty.
     *
     * @throws UnusableDirectoryException if it is not this node's, is in use, has a newer format or cannot be written
     * @throws StoreException if it is damaged, or the disk fails
     */
    public static RocksStore open(Path dataDir, int nodeId) {
        return open(dataDir, nodeId, false);
    }

    /** Like {@link #open}, but damaged files are set aside, and the store starts blank under a new directory id. */
    public static RocksStore openOrRepair(Path dataDir, int nodeId) {
        return open(dataDir, nodeId, true);
    }

    private static RocksStore open(Path dataDir, int nodeId, boolean repair) {
        checkArgument(nodeId >= 0, "node id %s is negative", nodeId);
        var directory = new DataDirectory(dataDir);
        try (var locked = new Resources()) {
            locked.add(directory.lock());
            try {
                return openLocked(directory, nodeId, locked);
            } catch (DamageException damage) {
                if (!repair) {
                    throw damage;
                }
                Path aside = directory.setAside(damage.finding());
                LOG.warn(
                        "{}. The files are now in {}, and this node will copy the log from the others",
                        damage.finding(),
                        aside);
                return openLocked(directory, nodeId, locked);
            }
        } catch (IOException e) {
            throw Faults.of(directory.root(), e);
        }
    }

    private static RocksStore openLocked(DataDirectory directory, int nodeId, Resources locked) throws IOException {
        try (var opened = new Resources()) {
            return new RocksStore(directory, nodeId, locked, opened);
        }
    }

    private RocksStore(DataDirectory files, int nodeId, Resources locked, Resources opened) throws IOException {
        directory = files.root();
        quarantine = files.quarantine();
        Replica self = files.claim(nodeId);
        repaired = quarantine.holdsAnything();
        WriteMark mark = opened.add(new WriteMark(files.mark(), self));
        NativeLibrary.load(files.nativeLibrary());
        Contents contents;
        try (Database untouched = Database.inspect(files.database())) {
            contents = Recovery.check(untouched, self, mark.lastWrite());
        }
        database = opened.add(Database.open(files.database()));
        if (!database.readContents().equals(contents)) {
            throw database.damaged("it changed while it was being opened");
        }
        recovered = contents.toStoredState();
        snapshots = new SnapshotFiles(files.snapshots());
        snapshots.recover(recovered.snapshots());
        // Opening made all that RocksDB found durable, and the node will now stand by it, acknowledged before or not.
        mark.advanceTo(contents.head().getWrite());
        mark.sync();
        writer = new Writer(database, mark, snapshots, contents);
        locked.add(opened.keep());
        resources = locked.keep();
    }

    /** Whether damaged files have been set aside in this directory, so that it is not new even if it is blank. */
    public boolean wasRepaired() {
        return repaired;
    }

    @Override
    public void condemn(String finding) {
        try {
            quarantine.condemn(directory + " is damaged: " + finding);
        } catch (IOException e) {
            throw Faults.of(directory, e);
        }
    }

    @Override
    public StoredState recovered() {
        return recovered;
    }

    @Override
    public void write(List<StoreChange> changes) {
        runWhileOpen(() -> writer.write(changes));
    }

    @Override
    public void writeSnapshot(long index, Iterator<ByteString> chunks) {
        verify(!writer.contents().keepsSnapshot(index), "writing over snapshot %s", index);
        runWhileOpen(() -> snapshots.write(index, Iterators.transform(chunks, chunk -> {
            checkOpen(); // So that close waits for one chunk, not for all.
            return chunk;
        })));
    }

    @Override
    public List<Entry> entries(long first, long last, int maxBytes) {
        verify(first <= last, "reading entries %s through %s", first, last);
        return whileOpen(() -> {
            try {
                return database.entries(first, last, maxBytes);
            } finally {
                checkNotTrimmed(first);
            }
        });
    }

    @Override
    public ByteString chunk(SnapshotMeta snapshot, int chunk) {
        return whileOpen(() -> snapshots.read(snapshot, chunk));
    }

    /** Waits for calls that are under way. Later ones throw {@link StoreException}. */
    @Override
    public void close() {
        closed = true;
        inUse.writeLock().lock();
        try {
            resources.close();
        } catch (IOException e) {
            throw Faults.of(directory, e);
        } finally {
            inUse.writeLock().unlock();
        }
    }

    /** Asked after reading, since a trim beside the read leaves waste, or a gap that is not damage. */
    private void checkNotTrimmed(long index) {
        long start = writer.contents().startIndex();
        if (index <= start) {
            throw new StoreException("Entry " + index + " is gone: the log in " + directory + " starts after " + start);
        }
    }

    private <T> T whileOpen(Supplier<T> call) {
        inUse.readLock().lock();
        try {
            checkOpen();
            return call.get();
        } finally {
            inUse.readLock().unlock();
        }
    }

    private void runWhileOpen(Runnable call) {
        whileOpen(() -> {
            call.run();
            return true;
        });
    }

    private void checkOpen() {
        if (closed) {
            throw new StoreException("The store in " + directory + " is closed.");
        }
    }
}
