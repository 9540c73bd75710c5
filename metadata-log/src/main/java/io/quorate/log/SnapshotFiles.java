package io.quorate.log;

import static com.google.common.base.Verify.verify;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.Chunks;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The snapshots' bytes. A file counts only while the database names it. */
final class SnapshotFiles {
    private final Path directory;
    private final Path staged;
    private int stagedChunks;

    SnapshotFiles(Path directory) {
        this.directory = directory;
        staged = directory.resolve("incoming.partial");
    }

    void write(long index, Iterator<ByteString> chunks) {
        Path file = fileOf(index);
        try (var channel = FileChannel.open(file, CREATE, TRUNCATE_EXISTING, WRITE)) {
            OutputStream out = Channels.newOutputStream(channel);
            while (chunks.hasNext()) {
                chunks.next().writeTo(out);
                // One large sync at the end would make the log's syncs wait behind it.
                channel.force(false);
            }
            channel.force(true);
            Disk.sync(directory);
        } catch (IOException e) {
            throw Faults.of(file, e);
        }
    }

    void stage(int chunk, ByteString data) {
        verify(chunk == 0 || chunk == stagedChunks, "staging chunk %s after %s chunks", chunk, stagedChunks);
        try (OutputStream out = Files.newOutputStream(staged, CREATE, chunk == 0 ? TRUNCATE_EXISTING : APPEND)) {
            data.writeTo(out);
            stagedChunks = chunk + 1;
        } catch (IOException e) {
            throw Faults.of(staged, e);
        }
    }

    /** Turns the staged chunks into this snapshot's file, durably. */
    void adoptStaged(SnapshotMeta snapshot) {
        try {
            Disk.sync(staged);
            Files.move(staged, fileOf(snapshot.getIndex()), StandardCopyOption.ATOMIC_MOVE);
            Disk.sync(directory);
            stagedChunks = 0;
        } catch (IOException e) {
            throw Faults.of(staged, e);
        }
        checkContent(snapshot);
    }

    ByteString read(SnapshotMeta snapshot, int chunk) {
        Path file = fileOf(snapshot.getIndex());
        try (var channel = FileChannel.open(file)) {
            InputStream in = Channels.newInputStream(channel.position(sizeOfFirst(chunk, snapshot)));
            byte[] bytes = new byte[snapshot.getChunks(chunk).getSize()];
            ByteString data = UnsafeByteOperations.unsafeWrap(bytes, 0, in.readNBytes(bytes, 0, bytes.length));
            if (!Chunks.matches(snapshot, chunk, data)) {
                throw Faults.damaged(file, "chunk " + chunk + " does not match its checksum");
            }
            return data;
        } catch (IOException e) {
            throw Faults.of(file, e);
        }
    }

    void checkSize(SnapshotMeta snapshot) {
        Path file = fileOf(snapshot.getIndex());
        try {
            long size = Files.size(file);
            long expected = sizeOfFirst(snapshot.getChunksCount(), snapshot);
            if (size != expected) {
                throw Faults.damaged(file, "it has " + size + " bytes, not " + expected);
            }
        } catch (IOException e) {
            throw Faults.of(file, e);
        }
    }

    private void checkContent(SnapshotMeta snapshot) {
        checkSize(snapshot);
        for (int chunk = 0; chunk < snapshot.getChunksCount(); chunk++) {
            read(snapshot, chunk);
        }
    }

    /** Checks every byte of the kept snapshots, and only then removes what a crash left beside them. */
    void recover(List<SnapshotMeta> kept) {
        kept.forEach(this::checkContent);
        List<Path> keptFiles =
                kept.stream().map(snapshot -> fileOf(snapshot.getIndex())).toList();
        try {
            for (Path file : Disk.list(directory)) {
                if (!keptFiles.contains(file)
                        && (file.equals(staged) || file.toString().endsWith(".snapshot"))) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw Faults.of(directory, e);
        }
    }

    void delete(long index) {
        try {
            Files.deleteIfExists(fileOf(index));
        } catch (IOException e) {
            throw Faults.of(fileOf(index), e);
        }
    }

    private Path fileOf(long index) {
        return directory.resolve(String.format(Locale.ROOT, "%020d.snapshot", index));
    }

    private static long sizeOfFirst(int chunks, SnapshotMeta snapshot) {
        return snapshot.getChunksList().subList(0, chunks).stream()
                .mapToLong(SnapshotMeta.Chunk::getSize)
                .sum();
    }
}
