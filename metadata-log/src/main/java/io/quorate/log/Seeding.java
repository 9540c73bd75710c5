package io.quorate.log;

import com.google.common.collect.Iterables;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreException;
import io.quorate.raft.store.StoredState;
import io.quorate.transport.lock.DirectoryLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Predicate;

/**
 * Makes a data directory that holds something from its first moment.
 *
 * <p>One that was made in place would be blank for a while, and after a crash then its node would found an empty cluster.
 * So it is made in a folder within, whose presence keeps a node from starting, and moved up with its identity last.
 * Renaming the whole would not do, as a data directory is often a mount point.
 */
public final class Seeding {
    private final DataDirectory files;
    private final Path root;
    private final Path draft;
    private final Path identity;
    private final List<Path> parts;

    private Seeding(Path dataDir) {
        files = new DataDirectory(dataDir);
        root = files.root();
        draft = files.unfinishedRestore();
        identity = files.identity();
        parts = files.parts();
    }

    /**
     * Makes node {@code nodeId}'s directory, where there is none, an empty one or one that this left unfinished.
     *
     * @param isDone whether what a finished directory holds is what the changes would make, so that a repeat succeeds
     * @throws UnusableDirectoryException if it holds anything else, or is in use
     * @throws StoreException if the disk fails
     */
    public static void seed(Path dataDir, int nodeId, List<StoreChange> changes, Predicate<StoredState> isDone) {
        var seeding = new Seeding(dataDir);
        try {
            seeding.seed(nodeId, changes, isDone);
        } catch (IOException e) {
            throw Faults.of(seeding.root, e);
        }
    }

    private void seed(int nodeId, List<StoreChange> changes, Predicate<StoredState> isDone) throws IOException {
        if (Files.exists(root) && !Files.isDirectory(root)) {
            throw new UnusableDirectoryException(root, "is a file", "Choose another path");
        }
        Disk.createPrivateDirectory(root);
        if (!Files.exists(identity)) {
            // First, so that no lock file is left in somebody else's directory.
            refuseIfOccupied();
            try (DirectoryLock lock = DirectoryLock.tryAcquire(root)) {
                if (lock == null) {
                    throw inUse();
                }
                refuseIfOccupied();
                build(nodeId, changes);
            }
        } else if (!holds(isDone)) {
            throw occupied("a controller's data");
        }
        Disk.sync(root);
        Disk.deleteTree(draft);
        Disk.sync(root);
    }

    private boolean holds(Predicate<StoredState> isDone) {
        try (StoppedStore store = StoppedStore.open(root)) {
            return isDone.test(store.state());
        } catch (StoreException runningOrDamaged) {
            return false;
        }
    }

    private void refuseIfOccupied() throws IOException {
        boolean resuming = Files.exists(draft);
        files.refuseOthersThan(
                file -> file.endsWith(DirectoryLock.FILE) || (resuming && (file.equals(draft) || parts.contains(file))),
                this::occupied);
    }

    private void build(int nodeId, List<StoreChange> changes) throws IOException {
        Disk.createPrivateDirectory(draft);
        for (Path leftOver : Iterables.concat(parts, Disk.list(draft))) {
            Disk.deleteTree(leftOver);
        }
        try (RocksStore store = RocksStore.open(draft, nodeId)) {
            store.write(changes);
        }
        for (Path part : parts) {
            moveUp(part);
        }
        Disk.sync(root);
        moveUp(identity);
    }

    private void moveUp(Path target) throws IOException {
        Files.move(draft.resolve(root.relativize(target)), target, StandardCopyOption.ATOMIC_MOVE);
    }

    private UnusableDirectoryException inUse() {
        return new UnusableDirectoryException(root, "is in use", "Stop the node or the restore that runs there");
    }

    private UnusableDirectoryException occupied(String content) {
        return new UnusableDirectoryException(
                root,
                "already holds " + content,
                "Choose an empty or a new directory, or stop its node and move this one aside");
    }
}
