package io.quorate.log;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.StoreException;
import io.quorate.raft.store.StoreReader;
import io.quorate.raft.store.StoredState;
import io.quorate.transport.lock.DirectoryLock;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads a stopped node's data directory, and changes nothing in it. No node can start there meanwhile. */
public final class StoppedStore implements StoreReader, AutoCloseable {
    private final Path directory;
    private final Database database;
    private final SnapshotFiles snapshots;
    private final StoredState state;
    private final Closeable resources;

    /**
     * Opens it, with the checks that its node would make.
     *
     * @throws UnusableDirectoryException if it is not a controller's, is in use or has a newer format
     * @throws StoreException if it is damaged, or the disk fails
     */
    public static StoppedStore open(Path dataDir) {
        var files = new DataDirectory(dataDir);
        try (var opened = new Resources()) {
            return new StoppedStore(files, opened);
        } catch (DamageException e) {
            throw unfit(e);
        } catch (IOException e) {
            throw Faults.of(files.root(), e);
        }
    }

    private StoppedStore(DataDirectory files, Resources opened) throws IOException {
        directory = files.root();
        Path identity = files.identity();
        // Listed, since a mere look for the file would take a lack of permission for its absence.
        if (!Files.isDirectory(directory) || !Disk.list(directory).contains(identity)) {
            throw new UnusableDirectoryException(
                    directory, "holds no controller's data", "Give the --data-dir that a controller ran with");
        }
        // A copy may have left the empty lock file out, and then no node runs on it.
        if (Files.exists(directory.resolve(DirectoryLock.FILE))) {
            DirectoryLock lock = DirectoryLock.tryAcquire(directory);
            if (lock == null) {
                throw new UnusableDirectoryException(
                        directory,
                        "is in use by a running controller",
                        "Stop it first, or leave --data-dir out and ask it with --quorum and --stale");
            }
            opened.add(lock);
        }
        files.quarantine().checkNotCondemned();
        Replica self = Identity.read(identity).replica();
        long markedWrite;
        try (var mark = new WriteMark(files.mark(), self)) {
            markedWrite = mark.lastWrite();
        }
        NativeLibrary.load(Files.createTempDirectory("quorate-native-"));
        database = opened.add(Database.inspect(files.database()));
        state = Recovery.check(database, self, markedWrite).toStoredState();
        snapshots = new SnapshotFiles(files.snapshots());
        resources = opened.keep();
    }

    public StoredState state() {
        return state;
    }

    @Override
    public List<Entry> entries(long first, long last, int maxBytes) {
        try {
            return database.entries(first, last, maxBytes);
        } catch (DamageException e) {
            throw unfit(e);
        }
    }

    @Override
    public ByteString chunk(SnapshotMeta snapshot, int chunk) {
        try {
            return snapshots.read(snapshot, chunk);
        } catch (DamageException e) {
            throw unfit(e);
        }
    }

    /** The usual remedy, a repair from the other controllers, needs a quorum. */
    private static StoreException unfit(DamageException damage) {
        return new StoreException(
                damage.finding() + ". Use another controller's directory, or an earlier backup.", damage);
    }

    @Override
    public void close() {
        try {
            resources.close();
        } catch (IOException e) {
            throw Faults.of(directory, e);
        }
    }
}
