package io.quorate.log;

import static io.quorate.log.Fixtures.NODE;
import static io.quorate.log.Fixtures.append;
import static io.quorate.log.Fixtures.assertDamaged;
import static io.quorate.log.Fixtures.chunks;
import static io.quorate.log.Fixtures.flipBit;
import static io.quorate.log.Fixtures.snapshot;
import static io.quorate.log.Fixtures.stage;
import static io.quorate.log.Fixtures.takeSnapshot;
import static io.quorate.log.Fixtures.truncate;
import static io.quorate.log.Fixtures.vote;
import static io.quorate.log.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
    @TempDir
    Path directory;

    @Test
    void s1_aCrashBeforeTheBatchLeavesTheOldState() throws IOException {
        try (var store = RocksStore.open(directory, NODE)) {
            write(store, append(1, 10, 1));
            takeSnapshot(store, 5);
            // Whether taken here or installed, a snapshot is first a file that nothing names.
            store.writeSnapshot(8, chunks(8).iterator());
            store.write(stage(20));
        }
        try (var store = RocksStore.open(directory, NODE)) {
            assertThat(store.recovered().snapshots()).containsExactly(snapshot(5));
            assertThat(store.recovered().lastIndex()).isEqualTo(10);
            assertThat(snapshotFiles()).containsExactly(fileOf(5));
        }
    }

    @Test
    void s1_aCrashAfterTheBatchLeavesTheNewState() throws IOException {
        byte[] older;
        try (var store = RocksStore.open(directory, NODE)) {
            write(store, append(1, 30, 1));
            takeSnapshot(store, 5);
            older = Files.readAllBytes(fileOf(5));
            store.write(stage(20));
            write(store, new StoreChange.InstallSnapshot(snapshot(20)));
        }
        Files.write(fileOf(5), older);
        try (var store = RocksStore.open(directory, NODE)) {
            assertThat(store.recovered().snapshots()).containsExactly(snapshot(20));
            assertThat(store.recovered().startIndex()).isEqualTo(20);
            assertThat(store.recovered().lastIndex()).isEqualTo(20);
            assertThat(snapshotFiles()).containsExactly(fileOf(20));
        }
    }

    @Test
    void s4_chunksOfDifferentTransfersNeverMix() {
        try (var store = RocksStore.open(directory, NODE)) {
            store.write(stage(10).subList(0, 2));
            store.write(stage(20));
            write(store, new StoreChange.InstallSnapshot(snapshot(20)));
            assertThat(store.chunk(snapshot(20), 0)).isEqualTo(chunks(20).get(0));
        }
    }

    @Test
    void d2_afterOneFailedWriteAllFailAndNoneTakesEffect() {
        try (var store = RocksStore.open(directory, NODE)) {
            store.write(stage(10));
            assertThatThrownBy(() -> write(store, vote(1), new StoreChange.InstallSnapshot(snapshot(20))))
                    .hasMessageContaining("does not match its checksum");
            assertThatThrownBy(() -> write(store, vote(2)))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("An earlier write failed");
        }
        try (var store = RocksStore.open(directory, NODE)) {
            assertThat(store.recovered().vote().getTerm()).isZero();
            assertThat(store.recovered().snapshots()).isEmpty();
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "needs /dev/full")
    void d2_aDiskThatFillsDuringATransferStopsTheStoreUntilItIsOpenedAgain() throws IOException {
        Path partial = directory.resolve("snapshots/incoming.partial");
        try (var store = RocksStore.open(directory, NODE)) {
            write(store, append(1, 10, 1), stage(20).get(0));
            Files.delete(partial);
            Files.createSymbolicLink(partial, Path.of("/dev/full"));

            assertThatThrownBy(() -> write(store, stage(20).get(1)))
                    .isExactlyInstanceOf(StoreException.class)
                    .hasMessageContainingAll(partial.toString(), "free space");
            assertThatThrownBy(() -> write(store, vote(2))).hasMessageContaining("An earlier write failed");
        }
        try (var store = RocksStore.open(directory, NODE)) {
            assertThat(store.recovered().lastIndex()).isEqualTo(10);
            assertThat(snapshotFiles()).isEmpty();
            store.write(stage(20));
            write(store, new StoreChange.InstallSnapshot(snapshot(20)));
        }
    }

    @Test
    void d4_anAlteredEmptyOrMissingSnapshotIsNoticed() throws IOException {
        String name = fileOf(5).toString();
        try (var store = RocksStore.open(directory, NODE)) {
            write(store, append(1, 10, 1));
            takeSnapshot(store, 5);
            takeSnapshot(store, 8);
            flipBit(fileOf(5), 700);
            assertThatThrownBy(() -> store.chunk(snapshot(5), 2)).hasMessageContainingAll(name, "checksum");
        }
        assertDamaged(directory, name, "chunk 2");
        truncate(fileOf(5), 0);
        assertDamaged(directory, name, "has 0 bytes");
        Files.delete(fileOf(5));
        assertDamaged(directory, name, "missing");
    }

    private List<Path> snapshotFiles() throws IOException {
        return Disk.list(directory.resolve("snapshots"));
    }

    private Path fileOf(long index) {
        return directory.resolve("snapshots/%020d.snapshot".formatted(index));
    }
}
