package io.quorate.jepsen.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quorate.log.RocksStore;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.Chunks;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreException;
import io.quorate.raft.store.StoredState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Damaged bytes in the files of a controller that RocksDB does not read for us. */
class DataDirectoryFuzzTest {
    private static final String SNAPSHOT_FILE = "snapshots/00000000000000000001.snapshot";
    private static final List<ByteString> CHUNKS = List.of(
            ByteString.copyFromUtf8("first ".repeat(100)),
            ByteString.copyFromUtf8("2"),
            ByteString.copyFromUtf8("third ".repeat(50)));
    private static final SnapshotMeta SNAPSHOT = SnapshotMeta.newBuilder()
            .setIndex(1)
            .addAllChunks(CHUNKS.stream().map(Chunks::describe).toList())
            .build();

    @TempDir
    Path directory;

    @BeforeEach
    void fillDirectory() {
        try (var store = RocksStore.open(directory, 1)) {
            store.writeSnapshot(1, CHUNKS.iterator());
            store.write(List.of(
                    new StoreChange.AppendEntries(
                            List.of(Entry.newBuilder().setIndex(1).build())),
                    new StoreChange.AddSnapshot(SNAPSHOT)));
        }
    }

    @ParameterizedTest
    @CsvSource({"quorate.identity, 300", "write.mark, 100", SNAPSHOT_FILE + ", 12"})
    void damageIsRefusedAtTheStartAndHarmsNothingElse(String name, int tries) throws IOException {
        StoredState sound = recover();
        Path file = directory.resolve(name);
        ByteString content = ByteString.copyFrom(Files.readAllBytes(file));

        Fuzz.run(tries, random -> {
            Damage.write(file, content, random);
            assertThat(Fuzz.readOrRefuse(file, StoreException.class, this::recover))
                    .isEmpty();
        });

        Files.write(file, content.toByteArray());
        assertThat(recover()).isEqualTo(sound);
    }

    @Test
    void aChunkThatIsDamagedWhileTheNodeRunsIsRightOrRefused() {
        Path file = directory.resolve(SNAPSHOT_FILE);
        try (var store = RocksStore.open(directory, 1)) {
            Fuzz.run(200, random -> {
                Damage.write(file, ByteString.copyFrom(CHUNKS), random);
                int chunk = random.nextInt(CHUNKS.size());
                Fuzz.readOrRefuse(file, StoreException.class, () -> store.chunk(SNAPSHOT, chunk))
                        .ifPresent(data -> assertThat(data).isEqualTo(CHUNKS.get(chunk)));
            });
        }
    }

    private StoredState recover() {
        try (var store = RocksStore.open(directory, 1)) {
            return store.recovered();
        }
    }
}
