package io.quorate.log;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.quorate.proto.raft.Replica;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The number of the last write that was synced, kept outside RocksDB. RocksDB takes a damaged record in its write-ahead
 * log for a torn tail and opens without what follows; only this mark shows that those writes were acknowledged.
 *
 * <p>It is overwritten in place after each of RocksDB's syncs, so it is never ahead, and it is exact after the death of
 * the process. It is itself synced only once a second and on demand, so a power cut can leave it that much behind. Its
 * 28 bytes (directory id, number, CRC32C) lie in one sector, which a disk writes whole or not at all.
 */
final class WriteMark implements Closeable {
    private static final int NUMBER_AT = 16;
    private static final int SIZE = 28;

    private final Path file;
    private final Replica self;
    private final FileChannel channel;
    private final ScheduledExecutorService syncer =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("quorate-mark")
                    .setDaemon(true)
                    .build());
    private final Future<?> syncing;
    private volatile long written;
    private long synced = -1;
    private volatile @Nullable IOException syncFailure;

    static void create(Path file, Replica self) throws IOException {
        Disk.writeSynced(file, encode(self, 0).array());
    }

    WriteMark(Path file, Replica self) {
        this.file = file;
        this.self = self;
        try {
            ByteBuffer content = ByteBuffer.wrap(Disk.readSmall(file));
            if (content.limit() != SIZE || !content.equals(encode(self, content.getLong(NUMBER_AT)))) {
                throw Faults.damaged(file, "it does not match its checksum and the directory's id");
            }
            written = content.getLong(NUMBER_AT);
            channel = FileChannel.open(file, WRITE);
        } catch (IOException e) {
            throw Faults.of(file, e);
        }
        syncing = syncer.scheduleWithFixedDelay(this::trySync, 1, 1, SECONDS);
    }

    long lastWrite() {
        return written;
    }

    void advanceTo(long write) {
        throwIfSyncFailed();
        try {
            ByteBuffer content = encode(self, write);
            while (content.hasRemaining()) {
                channel.write(content, content.position());
            }
            written = write;
        } catch (IOException e) {
            throw Faults.of(file, e);
        }
    }

    void sync() {
        trySync();
        throwIfSyncFailed();
    }

    private synchronized void trySync() {
        long target = written;
        try {
            if (target > synced && channel.isOpen()) {
                channel.force(false);
                synced = target;
            }
        } catch (IOException e) {
            syncFailure = e;
        }
    }

    private void throwIfSyncFailed() {
        IOException failure = syncFailure;
        if (failure != null) {
            throw Faults.of(file, failure);
        }
    }

    private static ByteBuffer encode(Replica self, long write) {
        ByteBuffer content = ByteBuffer.allocate(SIZE)
                .putLong(self.getDirectoryId().getHigh())
                .putLong(self.getDirectoryId().getLow())
                .putLong(write);
        var crc = new CRC32C();
        crc.update(content.array(), 0, content.position());
        return content.putInt((int) crc.getValue()).flip();
    }

    @Override
    public synchronized void close() throws IOException {
        syncing.cancel(false);
        syncer.shutdown();
        try (channel) {
            sync();
        }
    }
}
