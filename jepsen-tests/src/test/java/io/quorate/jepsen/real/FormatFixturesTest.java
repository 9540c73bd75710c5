package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.broker.QuorateBroker;
import io.quorate.client.backup.BackupFile;
import io.quorate.metadata.Backups;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Backup;
import io.quorate.server.QuorateServer;
import io.quorate.server.backup.Restore;
import io.quorate.server.backup.Survivor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every version must open what each earlier one wrote. A failure here is fixed in the product, never in a set. */
class FormatFixturesTest {
    @TempDir
    Path directory;

    static List<FixtureSet> sets() throws IOException {
        try (Stream<Path> sets = Files.list(FixtureSet.ALL)) {
            return sets.filter(Files::isDirectory).sorted().map(FixtureSet::new).toList();
        }
    }

    @ParameterizedTest
    @MethodSource("sets")
    void everyFieldReadsAsItDidWhenItWasWritten(FixtureSet original) throws IOException {
        FixtureSet set = original.copyTo(directory.resolve("set"));

        assertThat(set.describe()).containsExactlyElementsOf(Files.readAllLines(set.content()));
    }

    @ParameterizedTest
    @MethodSource("sets")
    void theSnapshotAndTheLogReplayToTheBackupsImage(FixtureSet original) throws IOException {
        FixtureSet set = original.copyTo(directory.resolve("set"));
        Backup backup = BackupFile.read(set.backup());

        Backup replayed = Survivor.read(set.controller()).backup();

        assertThat(replayed.getHistory()).isEqualTo(backup.getHistory());
        assertThat(Backups.image(replayed)).isEqualTo(Backups.image(backup));
        // Digests are taken over these bytes, so a change within one level would halt nodes in a rolling upgrade.
        if (FormatLevel.of(Backups.image(backup)) == FormatLevel.HIGHEST) {
            assertThat(replayed.getImageChunksList()).isEqualTo(backup.getImageChunksList());
        }
    }

    @ParameterizedTest
    @MethodSource("sets")
    void theControllerAndTheBrokerGoOnWhereTheyStopped(FixtureSet original) throws IOException {
        goesOn(original.copyTo(directory.resolve("set")));
    }

    @ParameterizedTest
    @MethodSource("sets")
    void theBackupRestoresAndTheBrokerFollowsIt(FixtureSet original) throws IOException {
        FixtureSet set = original.copyTo(directory.resolve("set"));
        Files.move(set.controller(), directory.resolve("lost"));
        Restore.of(BackupFile.read(set.backup())).writeTo(set.controller(), 1);

        goesOn(set);
    }

    private static void goesOn(FixtureSet set) {
        MetadataImage saved = Backups.image(BackupFile.read(set.backup()));
        QuorateServer server = set.startController();
        try (server;
                QuorateBroker broker = set.startBroker(1)) {
            // Broker 2 led last, so broker 1 may lead only by the record of its clean shutdown.
            Cluster.eventually(
                    () -> assertThat(broker.image().topic("later").partition(0).leader())
                            .isEqualTo(1));
            MetadataImage image = broker.image();
            assertThat(image.topicCount()).isEqualTo(saved.topicCount());
            assertThat(image.acls()).isEqualTo(saved.acls());
            assertThat(image.clusterConfigs()).isEqualTo(saved.clusterConfigs());
            assertThat(image.topic("later").partition(0).eligible().asList()).containsExactly(2);
        }
    }
}
