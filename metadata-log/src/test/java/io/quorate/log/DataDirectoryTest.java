package io.quorate.log;

import static io.quorate.log.Fixtures.NODE;
import static io.quorate.log.Fixtures.assertDamaged;
import static io.quorate.log.Fixtures.copyTree;
import static io.quorate.log.Fixtures.fill;
import static io.quorate.log.Fixtures.flipBit;
import static io.quorate.log.Fixtures.truncate;
import static io.quorate.log.Fixtures.vote;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.quorate.proto.raft.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataDirectoryTest {
    @TempDir
    Path directory;

    @Test
    void aNewDirectoryIsPrivateAndKeepsItsId() throws IOException {
        Path data = directory.resolve("a/b");
        Replica self = selfOf(data);
        assertThat(selfOf(data)).isEqualTo(self).isNotEqualTo(selfOf(directory.resolve("other")));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
                .isEqualTo("rwx------");
        assertThat(data.resolve("quorate.identity")).content().startsWith("format=1\nnode.id=1\ndirectory.id=");
    }

    @Test
    void aFreshFileSystemCountsAsEmpty() throws IOException {
        Files.createDirectory(directory.resolve("lost+found"));
        assertThat(selfOf(directory).getNodeId()).isEqualTo(NODE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"notes.txt", "snapshots", "native"})
    void somebodyElsesDirectoryIsLeftAlone(String name) throws IOException {
        Path theirs = Files.createFile(directory.resolve(name));
        assertUnusable(directory, "is not Quorate's", name);
        assertThat(Disk.list(directory)).containsExactly(theirs);
    }

    @Test
    void aFileIsNoDirectory() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));
        assertUnusable(file, file + " is not a directory");
        assertUnusable(file.resolve("below"), file + " is not a directory");
    }

    @Test
    void aReadOnlyDirectoryIsRefused() throws IOException {
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("r-x------"));
        assumeFalse(Files.isWritable(directory), "root writes anywhere");
        assertUnusable(directory, "cannot be written");
        assertUnusable(directory.resolve("below"), "permission denied");
    }

    @Test
    void anotherNodesDirectoryIsRefused() {
        RocksStore.open(directory, 2).close();
        assertUnusable(directory, "belongs to node 2, not to node 1");
    }

    @Test
    void aNewerFormatIsRefusedByName() throws IOException {
        Files.writeString(directory.resolve("quorate.identity"), "format=2\nanything=else\n");
        assertUnusable(directory, "has format 2");
    }

    @Test
    void aDirectoryIsLockedUntilItsStoreCloses() {
        Replica self;
        try (var store = RocksStore.open(directory, NODE)) {
            self = store.recovered().self();
            assertUnusable(directory, "is in use");
        }
        assertThat(selfOf(directory)).isEqualTo(self);
    }

    @Test
    void d5_aHalfCreatedDirectoryStartsAfresh() throws IOException {
        Files.createFile(directory.resolve("quorate.lock"));
        Files.createFile(directory.resolve("quorate.identity.unfinished"));
        Files.createFile(directory.resolve("write.mark"));
        Files.createFile(Files.createDirectory(directory.resolve("rocksdb")).resolve("CURRENT"));
        assertThat(selfOf(directory)).isEqualTo(selfOf(directory));
        assertThat(directory.resolve("quorate.identity.unfinished")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorate.identity", "write.mark", "rocksdb", "snapshots"})
    void d4_aMissingPartIsNeverMadeAnew(String part) throws IOException {
        fill(directory, vote(1));
        Disk.deleteTree(directory.resolve(part));
        assertDamaged(directory, part, "missing");
        assertThat(directory.resolve(part)).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorate.identity", "write.mark"})
    void d4_noByteOfTheSmallFilesChangesUnseen(String name) throws IOException {
        fill(directory, vote(1));
        Path file = directory.resolve(name);
        for (long position = 0; position < Files.size(file); position++) {
            flipBit(file, position);
            assertDamaged(directory, name);
            flipBit(file, position);
        }
        truncate(file, 0);
        assertDamaged(directory, name);
    }

    @Test
    void d4_anotherDirectorysDatabaseIsNoticed(@TempDir Path other) throws IOException {
        fill(directory, vote(1));
        fill(other, vote(1), vote(2));
        Disk.deleteTree(directory.resolve("rocksdb"));
        copyTree(other.resolve("rocksdb"), directory.resolve("rocksdb"));
        assertDamaged(directory, "another data directory");
    }

    private static Replica selfOf(Path data) {
        try (var store = RocksStore.open(data, NODE)) {
            return store.recovered().self();
        }
    }

    private static void assertUnusable(Path data, String... findings) {
        assertThatThrownBy(() -> RocksStore.open(data, NODE))
                .isInstanceOf(UnusableDirectoryException.class)
                .hasMessageContaining(data.toString())
                .hasMessageContainingAll(findings)
                .hasMessageNotContaining("\n");
    }
}
