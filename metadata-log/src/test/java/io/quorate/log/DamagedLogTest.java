package io.quorate.log;

import static io.quorate.log.Fixtures.NODE;
import static io.quorate.log.Fixtures.append;
import static io.quorate.log.Fixtures.assertDamaged;
import static io.quorate.log.Fixtures.entries;
import static io.quorate.log.Fixtures.fill;
import static io.quorate.log.Fixtures.flipBit;
import static io.quorate.log.Fixtures.largest;
import static io.quorate.log.Fixtures.truncate;
import static io.quorate.log.Fixtures.vote;
import static io.quorate.log.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedLogTest {
    private static final int WAL_BLOCK = 32 << 10;

    @TempDir
    Path directory;

    @Test
    void k1_aTornUnsyncedTailStartsUnaided() throws IOException {
        byte[] markBeforeTheTornWrite;
        try (var store = RocksStore.open(directory, NODE)) {
            write(store, append(1, 5, 1));
            markBeforeTheTornWrite = Files.readAllBytes(directory.resolve("write.mark"));
            write(store, vote(2), append(4, 9, 2));
        }
        Files.write(directory.resolve("write.mark"), markBeforeTheTornWrite);
        Path wal = largest(directory, ".log");
        truncate(wal, Files.size(wal) - 10);

        try (var store = RocksStore.open(directory, NODE)) {
            assertThat(store.recovered().vote().getTerm()).isZero();
            assertThat(store.recovered().lastIndex()).isEqualTo(5);
            assertThat(store.entries(1, 5, Integer.MAX_VALUE)).isEqualTo(entries(1, 5, 1, 100));
        }
    }

    @Test
    void k1_aFlippedBitInASyncedRecordIsNoticed() throws IOException {
        fill(directory, append(1, 5, 1), append(6, 10, 1), append(11, 15, 1));
        Path wal = largest(directory, ".log");
        flipBit(wal, Files.size(wal) / 2);
        byte[] salvageable = Files.readAllBytes(wal);
        assertDamaged(directory, "holds only 1 of the 3 writes");
        assertThat(wal).hasBinaryContent(salvageable);
    }

    @Test
    void k1_aVoteThatIsRolledBackIsNoticed() throws IOException {
        fill(directory, append(1, 5, 1), vote(2));
        Path wal = largest(directory, ".log");
        truncate(wal, Files.size(wal) - 1);
        assertDamaged(directory, "holds only 1 of the 2 writes");
    }

    @Test
    void k1_aHoleInTheLogIsNoticed() throws IOException {
        fillAndLoseOneWrite(append(1, 5, 1), append(6, 10, 1), append(11, 15, 1));
        assertDamaged(directory, "entry 5 is followed by entry 11");
    }

    @Test
    void k1_theLastEntriesLostInAHoleAreNoticed() throws IOException {
        fillAndLoseOneWrite(append(1, 5, 1), append(6, 10, 1), new StoreChange.SaveCommit(5));
        assertDamaged(directory, "ends at entry 5, not at 10");
    }

    @Test
    void k1_aVoteLostInAHoleIsNoticed() throws IOException {
        fillAndLoseOneWrite(append(1, 5, 1), vote(2), append(6, 10, 1));
        assertDamaged(directory, "write 2 is lost");
    }

    @Test
    void k1_anOverwriteLostInAHoleIsNoticed() throws IOException {
        fillAndLoseOneWrite(append(1, 5, 1), append(4, 5, 2), append(6, 10, 3));
        assertDamaged(directory, "entries that had been replaced");
    }

    @Test
    void aBadBlockAmongTrimmedEntriesIsFoundAtTheStartAndNotByALaterCompaction() throws IOException {
        fill(directory, append(1, 3000, 1), new StoreChange.SaveCommit(3000));
        try (var store = RocksStore.open(directory, NODE)) {
            Fixtures.takeSnapshot(store, 2500);
            write(store, new StoreChange.TrimTo(Fixtures.snapshot(2500)));
        }
        Path table = largest(directory, ".sst");
        flipBit(table, Files.size(table) / 4);
        assertDamaged(directory, "checksum", ".sst");
    }

    @Test
    void k2_aBadBlockIsNotTakenForTheEndOfTheLog() throws IOException {
        fill(directory, append(1, 3000, 1));
        try (var store = RocksStore.open(directory, NODE)) {
            Path table = largest(directory, ".sst");
            flipBit(table, Files.size(table) / 2);
            assertThatThrownBy(() -> store.entries(1, 3000, Integer.MAX_VALUE))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll("checksum", table.getFileName().toString());
        }
        assertDamaged(directory, "checksum", ".sst");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\d+\\.sst", "\\d+\\.log", "CURRENT", "MANIFEST-\\d+"})
    void d4_aMissingDatabaseFileIsNoticed(String pattern) throws IOException {
        fill(directory, append(1, 5, 1));
        fill(directory, append(6, 10, 1));
        for (Path file : Disk.list(directory.resolve("rocksdb"))) {
            if (file.getFileName().toString().matches(pattern)) {
                Files.delete(file);
            }
        }
        assertDamaged(directory, "rocksdb");
    }

    /** Cuts the second write's record out of the write-ahead log, leaving RocksDB nothing to notice. */
    private void fillAndLoseOneWrite(StoreChange first, StoreChange lost, StoreChange last) throws IOException {
        Path wal;
        int from;
        int to;
        try (var store = RocksStore.open(directory, NODE)) {
            write(store, first);
            wal = largest(directory, ".log");
            from = (int) Files.size(wal);
            write(store, lost);
            to = (int) Files.size(wal);
            write(store, last);
        }
        ByteString records = ByteString.copyFrom(Files.readAllBytes(wal));
        assertThat(records.size())
                .as("records can be moved only within a block")
                .isLessThan(WAL_BLOCK);
        Files.write(
                wal, records.substring(0, from).concat(records.substring(to)).toByteArray());
    }
}
