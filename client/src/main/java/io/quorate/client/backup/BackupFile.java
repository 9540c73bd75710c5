package io.quorate.client.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.ByteStreams;
import com.google.protobuf.InvalidProtocolBufferException;
import io.quorate.metadata.Backups;
import io.quorate.metadata.FormatLevel;
import io.quorate.proto.Histories;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.History;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Objects;

/**
 * A backup as one file: a magic, the format, the body's length, the body, and a SHA-256 of all that.
 *
 * <pre>{@code
 * BackupFile.write(file, client.blocking().takeBackup(Freshness.LINEARIZABLE));
 * }</pre>
 */
public final class BackupFile {
    private static final byte[] MAGIC = "QUORATE-BACKUP".getBytes(US_ASCII);
    private static final short FORMAT = 1;
    private static final int HEADER_BYTES = MAGIC.length + Short.BYTES + Long.BYTES;
    private static final int CHECKSUM_BYTES = 32;
    private static final long MAX_BYTES = 1 << 30;

    private BackupFile() {}

    /**
     * Writes a file that only its owner can read. An earlier backup of that name stays until the new one is whole and
     * synced. Another cluster's backup, or a file of any other kind, is never replaced.
     *
     * @throws BackupFileException if that cannot be done
     */
    public static void write(Path file, Backup backup) {
        if (!isOfACluster(backup)) {
            throw new BackupFileException(
                    "There is nothing to save: that controller has no cluster yet. Ask another, or wait for the founding.");
        }
        checkLimit(file, (long) HEADER_BYTES + backup.getSerializedSize() + CHECKSUM_BYTES);
        try {
            Path target = Files.exists(file) ? replaceable(file, backup) : file.toAbsolutePath();
            Path directory = Objects.requireNonNull(target.getParent());
            // A temporary file is made for its owner alone.
            Path draft = Files.createTempFile(directory, ".quorate-backup-", ".unfinished");
            Closeable discard = () -> Files.deleteIfExists(draft);
            try (discard;
                    FileChannel entries = FileChannel.open(directory, READ)) {
                writeSynced(draft, backup);
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                entries.force(true);
            }
        } catch (IOException e) {
            throw new BackupFileException(
                    "Cannot write %s: %s. Check the directory, its free space and its permissions."
                            .formatted(file, describe(e)),
                    e);
        }
    }

    private static Path replaceable(Path file, Backup next) throws IOException {
        if (Files.isRegularFile(file)) {
            try (InputStream in = Files.newInputStream(file)) {
                if (beginsLikeABackup(in.readNBytes(MAGIC.length))) {
                    checkSameLineage(file, next);
                    return file.toRealPath();
                }
            }
        }
        throw new BackupFileException("%s exists, and is not a backup. Give another file name.".formatted(file));
    }

    /** A scheduled save would otherwise replace the last good backup just when a lost quorum has been founded anew. */
    private static void checkSameLineage(Path file, Backup next) {
        History earlier;
        try {
            earlier = read(file).getHistory();
        } catch (BackupFileException unusable) {
            return;
        }
        if (!earlier.equals(next.getHistory()) && !next.getAncestorsList().contains(earlier.getFoundingId())) {
            throw new BackupFileException(
                    "%s is a backup of %s, and this one is of %s. Give another file name, or delete that file."
                            .formatted(file, Histories.describe(earlier), Histories.describe(next.getHistory())));
        }
    }

    private static void writeSynced(Path file, Backup backup) throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            OutputStream out = Channels.newOutputStream(channel);
            var hashed = new HashingOutputStream(Hashing.sha256(), out);
            hashed.write(ByteBuffer.allocate(HEADER_BYTES)
                    .put(MAGIC)
                    .putShort(FORMAT)
                    .putLong(backup.getSerializedSize())
                    .array());
            backup.writeTo(hashed);
            out.write(hashed.hash().asBytes());
            channel.force(true);
        }
    }

    /**
     * Reads a backup and checks all of it. Nothing is parsed or kept in memory until the checksum has matched.
     *
     * @throws BackupFileException if the file is not a whole, unaltered backup that this version can read
     */
    public static Backup read(Path file) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new BackupFileException(
                    "%s is not a regular file. Give the file that 'backup save' wrote.".formatted(file));
        }
        try (FileChannel channel = FileChannel.open(file, READ)) {
            InputStream in = Channels.newInputStream(channel);
            var hashed = new HashingInputStream(Hashing.sha256(), in);
            long bodyBytes = checkHeader(file, hashed.readNBytes(HEADER_BYTES), channel.size());
            ByteStreams.exhaust(ByteStreams.limit(hashed, bodyBytes));
            if (!Arrays.equals(hashed.hash().asBytes(), in.readNBytes(CHECKSUM_BYTES))) {
                throw damaged(file, "has been altered: it does not match its checksum");
            }
            channel.position(HEADER_BYTES);
            return parse(file, ByteStreams.limit(in, bodyBytes));
        } catch (IOException e) {
            throw new BackupFileException(
                    "Cannot read %s: %s. Check the path and its permissions.".formatted(file, describe(e)), e);
        }
    }

    /** Returns the body's length. */
    private static long checkHeader(Path file, byte[] header, long fileBytes) {
        if (header.length == 0) {
            throw damaged(file, "is empty");
        }
        if (!beginsLikeABackup(header)) {
            throw new BackupFileException(
                    "%s is not a Quorate backup. Give the file that 'backup save' wrote, unpacked if it was compressed."
                            .formatted(file));
        }
        if (header.length < HEADER_BYTES) {
            throw damaged(file, "is truncated: it ends within its header");
        }
        ByteBuffer fields = ByteBuffer.wrap(header).position(MAGIC.length);
        int format = Short.toUnsignedInt(fields.getShort());
        // Before all else, as a later format may lay the rest out otherwise.
        if (format > FORMAT) {
            throw new BackupFileException(
                    "%s has format %d, and this version of Quorate reads up to %d. Use the version that wrote it, or a newer one."
                            .formatted(file, format, FORMAT));
        }
        checkLimit(file, fileBytes);
        long bodyBytes = fields.getLong();
        if (bodyBytes < 0 || bodyBytes > MAX_BYTES) {
            throw damaged(file, "has been altered: its header gives an impossible length");
        }
        long wholeBytes = HEADER_BYTES + bodyBytes + CHECKSUM_BYTES;
        if (fileBytes != wholeBytes) {
            String finding = fileBytes < wholeBytes ? "is truncated" : "has been altered";
            throw damaged(file, "%s: it has %d bytes, and should have %d".formatted(finding, fileBytes, wholeBytes));
        }
        return bodyBytes;
    }

    private static Backup parse(Path file, InputStream body) throws IOException {
        Backup backup;
        try {
            backup = Backup.parseFrom(body);
            Backups.image(backup);
        } catch (FormatLevel.TooNewException e) {
            throw new BackupFileException("%s is from a newer Quorate. %s".formatted(file, e.getMessage()), e);
        } catch (InvalidProtocolBufferException | RuntimeException e) {
            // The cause is left out, as it may quote a secret.
            throw damaged(file, "matches its checksum, but holds no valid metadata");
        }
        if (!isOfACluster(backup)) {
            throw damaged(file, "matches its checksum, but holds no cluster");
        }
        return backup;
    }

    private static boolean isOfACluster(Backup backup) {
        return !backup.getHistory().getClusterId().isEmpty() && backup.getOffset() >= 0;
    }

    private static boolean beginsLikeABackup(byte[] beginning) {
        int length = Math.min(beginning.length, MAGIC.length);
        return Arrays.equals(beginning, 0, length, MAGIC, 0, length);
    }

    private static void checkLimit(Path file, long bytes) {
        if (bytes > MAX_BYTES) {
            throw new BackupFileException(
                    "%s is too large at %d bytes: a backup has at most 1 GiB.".formatted(file, bytes));
        }
    }

    private static BackupFileException damaged(Path file, String finding) {
        return new BackupFileException("%s %s. Use another copy, or an earlier backup.".formatted(file, finding));
    }

    /** For these two, the JDK's message is only a file's name. */
    private static String describe(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "No such file or directory";
        }
        if (e instanceof AccessDeniedException) {
            return "Permission denied";
        }
        return String.valueOf(e instanceof FileSystemException onFile ? onFile.getReason() : e.getMessage());
    }
}
