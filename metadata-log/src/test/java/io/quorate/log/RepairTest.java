package io.quorate.log;

import static io.quorate.log.Fixtures.NODE;
import static io.quorate.log.Fixtures.append;
import static io.quorate.log.Fixtures.fill;
import static io.quorate.log.Fixtures.flipBit;
import static io.quorate.log.Fixtures.largest;
import static io.quorate.log.Fixtures.vote;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.proto.raft.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest {
    @TempDir
    Path directory;

    private Replica former;

    @BeforeEach
    void fillDirectory() {
        fill(directory, vote(3), append(1, 50, 3));
        try (var store = RocksStore.openOrRepair(directory, NODE)) {
            former = store.recovered().self();
            assertThat(store.recovered().lastIndex()).isEqualTo(50);
            assertThat(store.wasRepaired()).isFalse();
        }
    }

    private void assertRepairs(String folder, String finding) throws IOException {
        for (int start = 0; start < 2; start++) {
            try (var store = RocksStore.openOrRepair(directory, NODE)) {
                assertThat(store.recovered().self()).isNotEqualTo(former);
                assertThat(store.recovered().lastIndex()).isZero();
                assertThat(store.recovered().vote().getTerm()).isZero();
                assertThat(store.wasRepaired()).isTrue();
            }
        }
        assertThat(Files.readString(directory.resolve(folder).resolve("finding.txt")))
                .contains(finding);
    }

    @Test
    void d4_damagedFilesAreSetAsideUnchanged() throws IOException {
        Path table = largest(directory, ".sst");
        flipBit(table, 100);
        byte[] damaged = Files.readAllBytes(table);

        assertRepairs("damaged-1", "rocksdb is damaged");

        assertThat(directory.resolve("damaged-1").resolve(directory.relativize(table)))
                .hasBinaryContent(damaged);
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorate.identity", "write.mark", "rocksdb/CURRENT"})
    void d4_aLostFileMakesAnotherReplica(String name) throws IOException {
        Files.delete(directory.resolve(name));

        assertRepairs("damaged-1", "is damaged");
    }

    @Test
    void aSecondRepairKeepsTheFirstOnesFiles() throws IOException {
        Files.delete(directory.resolve("write.mark"));
        assertRepairs("damaged-1", "write.mark");
        try (var store = RocksStore.open(directory, NODE)) {
            former = store.recovered().self();
            store.condemn("its image differs");
        }

        assertRepairs("damaged-2", "its image differs");
        assertThat(directory.resolve("damaged-1/rocksdb")).isNotEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void aRepairThatWasCutShortIsFinished(int moved) throws IOException {
        try (var store = RocksStore.open(directory, NODE)) {
            store.condemn("the finding");
        }
        Path folder = Files.createDirectory(directory.resolve("damaged-1"));
        List<String> parts = List.of("rocksdb", "write.mark", "snapshots", "quorate.identity");
        for (String part : parts.subList(0, moved)) {
            Files.move(directory.resolve(part), folder.resolve(part));
        }

        assertRepairs("damaged-1", "the finding");
        assertThat(parts).allMatch(part -> Files.exists(folder.resolve(part)));
    }

    @Test
    void whatIsNotDamageIsLeftWhereItIs() throws IOException {
        assertThatThrownBy(() -> RocksStore.openOrRepair(directory, NODE + 1)).hasMessageContaining("belongs to node");
        Path identity = directory.resolve("quorate.identity");
        Files.writeString(identity, Files.readString(identity).replace("format=1", "format=2"));
        assertThatThrownBy(() -> RocksStore.openOrRepair(directory, NODE)).hasMessageContaining("has format 2");

        assertThat(directory.resolve("damaged-1")).doesNotExist();
    }
}
