package io.quorate.log;

import io.quorate.proto.raft.Replica;
import io.quorate.transport.lock.DirectoryLock;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;

/** Decides whether a directory is this node's, and makes a blank one so. */
final class DataDirectory {
    private final Path root;
    private final Path identity;
    private final Path unfinishedIdentity;
    private final Quarantine quarantine;

    DataDirectory(Path directory) {
        root = directory.toAbsolutePath();
        identity = root.resolve("quorate.identity");
        unfinishedIdentity = root.resolve("quorate.identity.unfinished");
        quarantine = new Quarantine(root);
    }

    Path root() {
        return root;
    }

    Quarantine quarantine() {
        return quarantine;
    }

    /** Moves all that the node has stored out of the way, and returns where to. */
    Path setAside(String finding) throws IOException {
        return quarantine.takeIn(List.of(database(), mark(), snapshots(), identity), finding);
    }

    Path identity() {
        return identity;
    }

    Path mark() {
        return root.resolve("write.mark");
    }

    Path database() {
        return root.resolve("rocksdb");
    }

    Path snapshots() {
        return root.resolve("snapshots");
    }

    Path unfinishedRestore() {
        return root.resolve("restore.unfinished");
    }

    Path nativeLibrary() {
        return root.resolve("native");
    }

    /** Creates the directory if need be. Leaves no lock file in one that is somebody else's. */
    Closeable lock() {
        try {
            Disk.createPrivateDirectory(root);
            refuseIfForeign();
            if (!Files.isWritable(root)) {
                throw unwritable("it is read-only to this user");
            }
            DirectoryLock lock = DirectoryLock.tryAcquire(root);
            if (lock == null) {
                throw new UnusableDirectoryException(
                        root, "is in use by another node", "Stop that node, or give this one a directory of its own");
            }
            return lock;
        } catch (FileAlreadyExistsException e) {
            throw new UnusableDirectoryException(
                    root, "cannot be made, because " + e.getFile() + " is not a directory", "Choose another path");
        } catch (IOException e) {
            throw unwritable(Faults.describe(e));
        }
    }

    /** Who the directory belongs to: {@code nodeId}, with the directory id that it has or is now given. */
    Replica claim(int nodeId) throws IOException {
        if (!Files.exists(identity)) {
            quarantine.checkNotCondemned();
            create(new Identity(nodeId, UUID.randomUUID()));
        }
        Identity found = Identity.read(identity);
        if (found.nodeId() != nodeId) {
            throw new UnusableDirectoryException(
                    root,
                    "belongs to node " + found.nodeId() + ", not to node " + nodeId,
                    "Correct the id, or give this node a directory of its own");
        }
        quarantine.checkNotCondemned();
        // A creator that was killed just after its rename did not get to sync it.
        Disk.sync(root);
        return found.replica();
    }

    /**
     * The identity is written first, under another name, and renamed last. So parts beside an unfinished identity were
     * never used and can go, while parts with no identity at all have lost it.
     */
    private void create(Identity blank) throws IOException {
        if (!Files.exists(unfinishedIdentity) && parts().stream().anyMatch(Files::exists)) {
            throw Faults.damaged(identity, "it is missing, though the directory holds data");
        }
        Disk.writeSynced(unfinishedIdentity, blank.encode());
        Disk.sync(root);
        for (Path part : parts()) {
            Disk.deleteTree(part);
        }
        NativeLibrary.load(nativeLibrary());
        Database.create(database(), blank.replica());
        WriteMark.create(mark(), blank.replica());
        Disk.createPrivateDirectory(snapshots());
        Disk.sync(root);
        Files.move(unfinishedIdentity, identity, StandardCopyOption.ATOMIC_MOVE);
    }

    List<Path> parts() {
        return List.of(database(), mark(), snapshots());
    }

    private void refuseIfForeign() throws IOException {
        List<Path> files = Disk.list(root);
        if (files.contains(identity)) {
            return;
        }
        if (files.contains(unfinishedRestore())) {
            throw new UnusableDirectoryException(
                    root,
                    "holds restore.unfinished, which a restore left when it failed",
                    "Run `quorate backup restore` again");
        }
        // A folder called "snapshots" could be anybody's, unless a file that only we write is beside it.
        Set<Path> telltales = Set.of(unfinishedIdentity, mark(), root.resolve(DirectoryLock.FILE));
        boolean wasOurs = files.stream().anyMatch(telltales::contains);
        refuseOthersThan(
                file -> wasOurs
                        && (telltales.contains(file)
                                || parts().contains(file)
                                || file.equals(nativeLibrary())
                                || quarantine.owns(file)),
                name -> new UnusableDirectoryException(
                        root,
                        "is not Quorate's, and is not empty: it holds " + name,
                        "Choose an empty or a new directory"));
    }

    /** Refuses by the name of the first unexpected file. The root of a file system counts as empty. */
    void refuseOthersThan(Predicate<Path> expected, Function<String, UnusableDirectoryException> refusal)
            throws IOException {
        for (Path file : Disk.list(root)) {
            if (!expected.test(file) && !file.endsWith("lost+found")) {
                throw refusal.apply(String.valueOf(file.getFileName()));
            }
        }
    }

    private UnusableDirectoryException unwritable(String finding) {
        return new UnusableDirectoryException(
                root, "cannot be written: " + finding, "Give this user write access, or choose another directory");
    }
}
