package io.quorate.transport.lock;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A lock that the operating system lets go of when the process dies. */
public final class DirectoryLock implements Closeable {
    public static final String FILE = "quorate.lock";

    // Closing any descriptor of a file drops the whole process's POSIX lock on it, so a second
    // opener in this process has to be turned away before it opens one.
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final Path file;
    private @Nullable FileChannel channel;

    private DirectoryLock(Path file) {
        this.file = file;
    }

    /** Returns null if another node holds the directory. */
    public static @Nullable DirectoryLock tryAcquire(Path directory) throws IOException {
        Path file = directory.toRealPath().resolve(FILE);
        if (!HELD_HERE.add(file)) {
            return null;
        }
        var lock = new DirectoryLock(file);
        boolean held = false;
        try {
            lock.channel = FileChannel.open(file, CREATE, WRITE);
            held = lock.channel.tryLock() != null;
            return held ? lock : null;
        } finally {
            if (!held) {
                lock.close();
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (channel != null && !channel.isOpen()) {
            return;
        }
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            HELD_HERE.remove(file);
        }
    }
}
