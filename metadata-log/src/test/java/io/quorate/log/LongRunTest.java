package io.quorate.log;

import static io.quorate.log.Fixtures.NODE;
import static io.quorate.log.Fixtures.append;
import static io.quorate.log.Fixtures.entries;
import static io.quorate.log.Fixtures.files;
import static io.quorate.log.Fixtures.fill;
import static io.quorate.log.Fixtures.snapshot;
import static io.quorate.log.Fixtures.stage;
import static io.quorate.log.Fixtures.takeSnapshot;
import static io.quorate.log.Fixtures.vote;
import static io.quorate.log.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.proto.raft.Entry;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LongRunTest {
    @TempDir
    Path directory;

    @Test
    void k3_diskUseStaysBoundedOverAThousandTrims() throws IOException {
        int trims = 1000;
        int entryBytes = 256 << 10;
        try (var store = RocksStore.open(directory, NODE)) {
            write(store, vote(1));
            for (long index = 1; index <= trims; index++) {
                write(store, new StoreChange.AppendEntries(entries(index, index, 1, entryBytes)));
                takeSnapshot(store, index);
                write(store, new StoreChange.TrimTo(snapshot(index)));
            }
        }
        assertThat(bytesIn(".log")).isLessThanOrEqualTo(5 * Tuning.MEMTABLE_BYTES);
        assertThat(bytesIn(".sst")).isLessThan((long) trims * entryBytes / 2);
        assertThat(Disk.list(directory.resolve("snapshots"))).hasSize(1);
        try (var store = RocksStore.open(directory, NODE)) {
            assertThat(store.recovered().vote().getTerm()).isEqualTo(1);
            assertThat(store.recovered().startIndex()).isEqualTo(trims);
        }
    }

    @Test
    void k3_restartsDoNotPileUpInfoLogs() throws IOException {
        for (int restart = 1; restart <= 10; restart++) {
            fill(directory, vote(restart));
        }
        assertThat(Disk.list(directory.resolve("rocksdb")))
                .filteredOn(file -> file.getFileName().toString().startsWith("LOG"))
                .hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void k4_readersThatRaceWithCloseGetAnOrdinaryError() throws InterruptedException {
        fill(directory, append(1, 2000, 1));
        for (int round = 0; round < 20; round++) {
            var store = RocksStore.open(directory, NODE);
            var reading = new CountDownLatch(1);
            var reader = CompletableFuture.runAsync(() -> {
                do {
                    reading.countDown();
                } while (store.entries(1, 2000, Integer.MAX_VALUE).size() == 2000);
            });
            reading.await();
            store.close();
            assertThatThrownBy(reader::join)
                    .hasCauseInstanceOf(StoreException.class)
                    .hasMessageContaining("is closed");
        }
    }

    @Test
    void k4_aReaderThatRacesWithAnInstallGetsWholeEntriesOrAnOrdinaryError() throws InterruptedException {
        for (int round = 0; round < 5; round++) {
            Path own = directory.resolve("round" + round);
            fill(own, append(1, 2000, 1));
            List<Entry> whole = entries(1, 2000, 1, 100);
            try (var store = RocksStore.open(own, NODE)) {
                var reading = new CountDownLatch(1);
                var reader = CompletableFuture.runAsync(() -> {
                    do {
                        reading.countDown();
                    } while (store.entries(1, 2000, Integer.MAX_VALUE).equals(whole));
                });
                reading.await();
                store.write(stage(3000));
                write(store, new StoreChange.InstallSnapshot(snapshot(3000)));
                assertThatThrownBy(reader::join).hasCauseInstanceOf(StoreException.class);
            }
        }
    }

    private long bytesIn(String suffix) throws IOException {
        return files(directory.resolve("rocksdb"), suffix).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }
}
