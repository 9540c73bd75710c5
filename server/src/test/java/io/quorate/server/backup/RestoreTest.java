package io.quorate.server.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.log.RocksStore;
import io.quorate.metadata.Backups;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.History;
import io.quorate.proto.api.WriteId;
import io.quorate.proto.log.Batch;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreException;
import io.quorate.server.core.state.SnapshotContent;
import io.quorate.transport.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoreTest {
    private static final UUID FIRST = new UUID(1, 1);
    private static final UUID SECOND = new UUID(2, 2);
    private static final UUID THIRD = new UUID(3, 3);

    private final Backup backup =
            Backups.of(MetadataImage.EMPTY.apply(setting(0, "saved"), 4), history(FIRST), List.of());
    private final Restore restore = Restore.of(backup);

    @TempDir
    Path directory;

    @Test
    void everyVoterGetsTheSameOriginAndNoOldWriteCanRun() {
        restore.writeTo(directory, 2);

        try (RocksStore store = RocksStore.open(directory, 2)) {
            SnapshotMeta snapshot = store.recovered().snapshots().get(0);
            SnapshotContent content = SnapshotContent.read(store, snapshot);
            assertThat(snapshot.getOrigin()).isEqualTo(Restore.of(backup).origin());
            assertThat(snapshot.getOrigin().getClusterId()).isEqualTo("shop");
            assertThat(content.image().clusterConfigs()).containsEntry("app.key", "saved");
            assertThat(content.receipts().mayHaveForgotten(after(restore.offset() - 1)))
                    .isTrue();
            assertThat(content.receipts().mayHaveForgotten(after(restore.offset())))
                    .isFalse();
        }
        Backup other = Backups.of(MetadataImage.EMPTY.apply(setting(0, "other"), 4), history(FIRST), List.of());
        assertThat(Restore.of(other).origin().getDigest())
                .isNotEqualTo(restore.origin().getDigest());
    }

    @Test
    void eachSupersededHistoryCountsOnceInAnyOrder() {
        Restore later = Restore.of(backup, List.of(THIRD, FIRST, SECOND, THIRD));

        assertThat(later.offset()).isEqualTo(3 * Backups.OFFSET_MARGIN);
        assertThat(Uuids.fromProtos(later.origin().getAncestorsList())).containsExactly(SECOND, THIRD, FIRST);
        assertThat(later.origin())
                .isEqualTo(Restore.of(backup, List.of(SECOND, THIRD)).origin());
    }

    @Test
    void aRepeatChangesNothingAndAnythingElseIsRefused() throws IOException {
        Path foreign = Files.createDirectory(directory.resolve("foreign"));
        Files.createDirectory(foreign.resolve("snapshots"));
        Path node = directory.resolve("node");
        restore.writeTo(node, 1);
        Map<Path, String> before = filesIn(directory);

        restore.writeTo(node, 1);
        isRefused(() -> restore.writeTo(node, 2), "already holds a controller's data");
        isRefused(() -> Restore.of(backup, List.of(SECOND)).writeTo(node, 1), "already holds a controller's data");
        isRefused(() -> restore.writeTo(foreign, 1), "already holds snapshots");
        isRefused(() -> restore.writeTo(node.resolve("write.mark"), 1), "is a file");

        assertThat(filesIn(directory)).isEqualTo(before);
    }

    @Test
    void afterACrashAtAnyStepNoNodeStartsUntilTheRestoreIsRunAgain() throws IOException {
        List<String> parts = List.of("rocksdb", "write.mark", "snapshots");
        for (int movedUp = -1; movedUp <= parts.size(); movedUp++) {
            Path node = directory.resolve("node" + movedUp);
            Path draft = Files.createDirectories(node.resolve("restore.unfinished"));
            if (movedUp >= 0) {
                RocksStore.open(draft, 1).close();
                for (String part : parts.subList(0, movedUp)) {
                    Files.move(draft.resolve(part), node.resolve(part));
                }
            }
            assertThatThrownBy(() -> RocksStore.openOrRepair(node, 1))
                    .hasMessageContainingAll("restore.unfinished", "Run `quorate backup restore` again");

            restore.writeTo(node, 1);

            assertThat(draft).doesNotExist();
            try (RocksStore store = RocksStore.open(node, 1)) {
                assertThat(store.recovered().snapshots().get(0).getOrigin()).isEqualTo(restore.origin());
            }
        }
    }

    @Test
    void aSurvivorGivesItsWholeLogAndStaysAsItWas() throws IOException {
        restore.writeTo(directory, 1);
        try (RocksStore store = RocksStore.open(directory, 1)) {
            store.write(List.of(
                    new StoreChange.SaveFounding(Founding.newBuilder()
                            .setHistory(history(SECOND))
                            .setOrigin(restore.origin())
                            .build()),
                    new StoreChange.AppendEntries(List.of(entry(2, "committed"), entry(3, "perhaps acknowledged"))),
                    new StoreChange.SaveCommit(2)));
            isRefused(() -> Survivor.read(directory), "Stop it first");
        }
        Files.delete(directory.resolve("quorate.lock"));
        Map<Path, String> before = filesIn(directory);

        Backup saved = Survivor.read(directory).backup();

        assertThat(Backups.image(saved).clusterConfigs()).containsEntry("app.key", "perhaps acknowledged");
        assertThat(Uuids.fromProtos(Restore.of(saved).origin().getAncestorsList()))
                .containsExactly(SECOND, FIRST);
        assertThat(filesIn(directory)).isEqualTo(before);
    }

    @Test
    void aSurvivorsTermShowsThatADeposedLeadersLongerLogIsTheOlder() {
        Entry opening = Entry.newBuilder().setIndex(3).setTerm(2).build();

        Survivor deposed = survivor("deposed", entry(2, "acknowledged"), entry(3, "overwritten"));
        Survivor current = survivor("current", entry(2, "acknowledged"), opening);

        assertThat(deposed.backup().getOffset()).isGreaterThan(current.backup().getOffset());
        assertThat(deposed.lastTerm()).isEqualTo(1);
        assertThat(current.lastTerm()).isEqualTo(2);
    }

    private Survivor survivor(String name, Entry... entries) {
        restore.writeTo(directory.resolve(name), 1);
        try (RocksStore store = RocksStore.open(directory.resolve(name), 1)) {
            store.write(List.of(
                    new StoreChange.SaveFounding(
                            Founding.newBuilder().setHistory(history(SECOND)).build()),
                    new StoreChange.AppendEntries(List.of(entries))));
        }
        return Survivor.read(directory.resolve(name));
    }

    @Test
    void aDirectoryThatIsMissingBlankOrDamagedIsNeitherMadeNorRepaired() throws IOException {
        isRefused(() -> Survivor.read(directory.resolve("typo")), "holds no controller's data");
        isRefused(() -> Survivor.read(directory), "holds no controller's data");
        assertThat(directory).isEmptyDirectory();

        restore.writeTo(directory, 1);
        isRefused(() -> Survivor.read(directory), "never got as far as serving a cluster");

        Files.writeString(directory.resolve("snapshots/00000000000000000001.snapshot"), "overwritten");
        Map<Path, String> before = filesIn(directory);
        assertThatThrownBy(() -> Survivor.read(directory))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("is damaged", "Use another controller's directory");
        assertThat(filesIn(directory)).isEqualTo(before);
    }

    private static void isRefused(Runnable step, String cause) {
        assertThatThrownBy(step::run).isInstanceOf(ConfigurationException.class).hasMessageContaining(cause);
    }

    private static Map<Path, String> filesIn(Path root) throws IOException {
        var contents = new TreeMap<Path, String>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.toList()) {
                contents.put(file, Files.isDirectory(file) ? "" : Arrays.toString(Files.readAllBytes(file)));
            }
        }
        return contents;
    }

    private Entry entry(long index, String value) {
        return Entry.newBuilder()
                .setIndex(index)
                .setTerm(1)
                .setData(setting(restore.offset() + index - 1, value).toByteString())
                .build();
    }

    private static Batch setting(long offset, String value) {
        Batch.Builder batch = Batch.newBuilder().setBaseOffset(offset);
        batch.addRecordsBuilder()
                .getConfigBuilder()
                .setResource(ConfigResources.CLUSTER)
                .setKey("app.key")
                .setValue(value);
        return batch.build();
    }

    private static History history(UUID foundingId) {
        return History.newBuilder()
                .setClusterId("shop")
                .setFoundingId(Uuids.toProto(foundingId))
                .build();
    }

    private static WriteId after(long offset) {
        return WriteId.newBuilder().setAfterOffset(offset).build();
    }
}
