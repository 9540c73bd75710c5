package io.quorate.log;

import io.quorate.raft.store.StoreException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** Tells lost data from a disk that refuses to work, since their remedies differ, and words both. */
final class Faults {
    private Faults() {}

    static StoreException damaged(Path file, String finding) {
        return new DamageException("%s is damaged: %s".formatted(file, finding));
    }

    static StoreException missing(Path file) {
        return damaged(file, "it is missing");
    }

    static StoreException of(Path file, IOException cause) {
        return cause instanceof NoSuchFileException ? missing(file) : diskFailed(file, describe(cause), cause);
    }

    static StoreException of(Path database, RocksDBException cause) {
        String finding = String.valueOf(cause.getMessage()).strip().replace('\n', ' ');
        Status status = cause.getStatus();
        Status.Code code = status == null ? Status.Code.Undefined : status.getCode();
        // RocksDB's Java binding has no code for a missing file or column family. What is not known to be damage is
        // left alone.
        boolean lost = code == Status.Code.Corruption
                || code == Status.Code.NotFound
                || code == Status.Code.InvalidArgument
                || finding.contains("No such file");
        return lost ? damaged(database, finding) : diskFailed(database, finding, cause);
    }

    /** The JDK leaves the reason out of some messages, and has only the file's name in them. */
    static String describe(IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return "permission denied on " + cause.getMessage();
        }
        boolean givesNoReason = cause.getMessage() == null
                || (cause instanceof FileSystemException onFile && onFile.getReason() == null);
        return givesNoReason ? cause.toString() : String.valueOf(cause.getMessage());
    }

    private static StoreException diskFailed(Path file, String finding, Exception cause) {
        return new StoreException(
                "Cannot use %s: %s. Check the disk, its free space and the file's permissions, then start again."
                        .formatted(file, finding),
                cause);
    }
}
