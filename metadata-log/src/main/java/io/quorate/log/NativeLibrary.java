package io.quorate.log;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/**
 * Loads RocksDB's native code, once per process. Left alone, RocksDB unpacks it under a random name in the temporary
 * directory, where every killed process leaves a copy. We unpack it in the locked data directory, where no other process
 * can be doing the same, and delete it as soon as it is mapped.
 */
final class NativeLibrary {
    private static boolean loaded;

    private NativeLibrary() {}

    static synchronized void load(Path scratch) throws IOException {
        try {
            if (!loaded) {
                Disk.createPrivateDirectory(scratch);
                NativeLibraryLoader.getInstance().loadLibrary(scratch.toString());
                RocksDB.loadLibrary();
                loaded = true;
            }
        } catch (UnsatisfiedLinkError e) {
            throw new UnusableDirectoryException(
                    Objects.requireNonNull(scratch.getParent()),
                    "cannot run RocksDB's native library: " + e.getMessage(),
                    "Mount it without noexec, or put the library on java.library.path");
        } finally {
            Disk.deleteTree(scratch);
        }
    }
}
