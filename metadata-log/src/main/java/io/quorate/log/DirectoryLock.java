package io.quorate.log;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second node out of a data directory. The operating system lets go of it when the process dies. */
final class DirectoryLock {
    static final String FILE = "quorate.lock";

    // Closing any descriptor of a file drops the whole process's POSIX lock on it, so a second
    // opener in this process has to be turned away before it opens one.
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private DirectoryLock() {}

    static Closeable acquire(Path directory) throws IOException {
        Path file = directory.toRealPath().resolve(FILE);
        if (!HELD_HERE.add(file)) {
            throw inUse(directory);
        }
        try (var resources = new Resources()) {
            resources.add(() -> HELD_HERE.remove(file));
            FileChannel channel = resources.add(FileChannel.open(file, CREATE, WRITE));
            if (channel.tryLock() == null) {
                throw inUse(directory);
            }
            return resources.keep();
        }
    }

    private static UnusableDirectoryException inUse(Path directory) {
        return new UnusableDirectoryException(
                directory, "is in use by another node", "Stop that node, or give this one a directory of its own");
    }
}
