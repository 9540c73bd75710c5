package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.client.backup.BackupFile;
import io.quorate.metadata.Backups;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.cli.BackupRestored;
import io.quorate.proto.cli.BackupSaved;
import io.quorate.server.backup.Restore;
import io.quorate.transport.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BackupIT extends ClusterTest {
    @Test
    void aLostQuorumIsRestoredAtItsOwnAddressesWhileAnOldNodeABrokerAndAWatcherRunOn() {
        start(3, "--session-timeout", "4s");
        Command watch = cluster.ask("watch --timeout 90s");
        cluster.startBrokers(1, 2);
        create("saved");
        eventually(() -> assertThat(watch.stderr()).contains("Watching"));
        var load = new CountingLoad(cluster.client);
        load.awaitProgress();
        Path file = directory.resolve("cluster.backup");
        BackupSaved saved =
                cluster.ask("backup save --json --timeout 90s", file).json(BackupSaved.getDefaultInstance());
        create("lost");
        load.awaitProgress();

        // It stands for a node that nobody could reach to stop it.
        int survivor = cluster.leader();
        List<Integer> dead =
                cluster.controllerIds().stream().filter(id -> id != survivor).toList();
        dead.forEach(id -> cluster.controller(id).close());
        cluster.broker(2).close();
        load.stop();
        Address third = Ports.next();
        String voters =
                cluster.voters().replace(cluster.controllerAddress(survivor).toString(), third.toString());
        BackupRestored result = cluster.run(
                        "backup", "restore", file, "--json", "--id", 1, "--voters", voters, "--data-dir", restored(1))
                .json(BackupRestored.getDefaultInstance());
        run(result.getCommand() + " --session-timeout 4s");
        // They found a quorum only if this process makes the same of the file as that one did.
        for (int id : List.of(2, 3)) {
            Restore.of(BackupFile.read(file)).writeTo(restored(id), id);
            cluster.run(
                    "run",
                    "controller",
                    "--id",
                    id,
                    "--voters",
                    voters,
                    "--data-dir",
                    restored(id),
                    "--session-timeout",
                    "4s");
        }

        load.awaitOutcomes();
        ClusterMetadata view = cluster.awaitEverywhere(
                "the dead broker is fenced, and the live one leads",
                all -> all.getOffset() > Backups.OFFSET_MARGIN && hasReplaced(all, 2));
        assertThat(view.getTopicsList()).extracting(TopicInfo::getName).containsExactly("saved");
        assertThat(view.getBrokersList())
                .extracting(BrokerInfo::getState)
                .containsExactly(BrokerInfo.State.ACTIVE, BrokerInfo.State.FENCED);
        assertThat(cluster.status().getClusterId()).isEqualTo(saved.getClusterId());
        // All that the backup held is here, and the writes that were in doubt at the loss have not run.
        assertThat(load.failures)
                .isNotEmpty()
                .allMatch(failure -> failure.kind() == QuorateException.Kind.OUTCOME_UNKNOWN);
        assertThat(configs(cluster.client))
                .containsAllEntriesOf(
                        load.acknowledgedAt(offset -> offset <= saved.getOffset() || offset >= result.getOffset()));
        assertThat(cluster.broker(1).stderr()).contains("restored from a backup", "as orphans");

        create("after");
        eventually(() -> assertThat(watch.stdout()).containsSubsequence("lost:", "IMAGE", "saved:", "after:"));
        assertThat(watch.stdout().substring(watch.stdout().indexOf("IMAGE"))).doesNotContain("lost:");

        eventually(() -> assertThat(cluster.controller(survivor).stderr()).contains("turns this node away"));
        assertThat(cluster.status().getMembersList())
                .hasSize(3)
                .noneMatch(member -> member.getAddress()
                        .equals(cluster.controllerAddress(survivor).toString()));
    }

    @Test
    void oneSurvivorGivesEveryAcknowledgedWriteToAQuorumElsewhere() {
        start(3);
        var load = new CountingLoad(cluster.client);
        load.awaitProgress();
        int survivor = cluster.leader();
        cluster.controllerIds().stream()
                .filter(id -> id != survivor)
                .forEach(id -> cluster.controller(id).close());
        Path file = directory.resolve("survivor.backup");
        cluster.run("backup", "save", file, "--data-dir", cluster.dataDir(survivor))
                .fails(2, "is in use", "Stop it first");
        cluster.controller(survivor).close();

        assertThat(cluster.run("backup", "save", file, "--data-dir", cluster.dataDir(survivor))
                        .succeeds()
                        .stdout())
                .containsPattern("ends in term [1-9]");

        Address elsewhere = Ports.next();
        List<String> advice = cluster.run(
                        "backup", "restore", file, "--id", 7, "--voters", "7@" + elsewhere, "--data-dir", restored(7))
                .succeeds()
                .stdout()
                .lines()
                .toList();
        run(advice.getLast().strip());
        try (QuorateClient client = QuorateClient.builder(List.of(elsewhere))
                .timeout(Cluster.PATIENCE)
                .build()) {
            Map<String, String> configs = configs(client);
            assertThat(load.acknowledgedAt(offset -> true))
                    .isNotEmpty()
                    .allSatisfy((key, value) -> assertThat(Long.parseLong(configs.get(key)) - Long.parseLong(value))
                            .isBetween(0L, 1L));
        }
    }

    @Test
    void aFullDiskOrABadFileIsNamedAndLosesNothing() throws IOException {
        start(1);
        Path file = Files.createDirectory(directory.resolve("backups")).resolve("cluster.backup");
        Backup earlier = cluster.admin.takeBackup(Freshness.LINEARIZABLE);
        BackupFile.write(file, earlier);
        cluster.admin.alterConfigs(AlterConfigs.newBuilder()
                .setResource(ConfigResources.CLUSTER)
                .addEdits(ConfigEdit.newBuilder().setKey("app.padding").setValue("x".repeat(30_000)))
                .build());
        byte[] bytes = Files.readAllBytes(file);
        Path truncated = Files.write(directory.resolve("truncated"), Arrays.copyOf(bytes, bytes.length - 1));
        bytes[bytes.length / 2]++;
        Path altered = Files.write(directory.resolve("altered"), bytes);

        withLittleSpace("backup", "save", file, "--quorum", cluster.quorum(), "--timeout", "90s")
                .fails(1, "BACKUP_NOT_SAVED", "File too large");
        cluster.run(restoring(truncated)).fails(1, "INVALID_BACKUP", "is truncated");
        cluster.run(restoring(altered)).fails(1, "INVALID_BACKUP", "does not match its checksum");
        assertThat(BackupFile.read(file)).isEqualTo(earlier);
        assertThat(file.getParent().toFile().list()).containsExactly("cluster.backup");
        assertThat(restored(1)).doesNotExist();

        withLittleSpace(restoring(file)).fails(1, "STORAGE_FAILURE", "File too large");
        run("quorate run controller --id 1 --voters 1@" + Ports.next() + " --data-dir " + restored(1))
                .fails(2, "restore.unfinished");
        Restore.of(earlier).writeTo(restored(1), 1);
        assertThat(restored(1).resolve("restore.unfinished")).doesNotExist();
    }

    private Object[] restoring(Path file) {
        return new Object[] {
            "backup", "restore", file, "--id", 1, "--voters", cluster.voters(), "--data-dir", restored(1)
        };
    }

    /** A limit on the size of files fails a write part-way, as a full disk does. */
    private Command withLittleSpace(Object... arguments) {
        var all = new ArrayList<Object>(List.of("-c", "ulimit -f 8; exec \"$@\"", "sh", Command.LAUNCHER));
        all.addAll(List.of(arguments));
        return cluster.runProgram("sh", all.toArray());
    }

    @CanIgnoreReturnValue
    private Command run(String line) {
        return cluster.run(Splitter.on(' ').splitToStream(line).skip(1).toArray());
    }

    private Path restored(int id) {
        return directory.resolve("restored-" + id);
    }

    private void create(String topic) {
        cluster.admin.awaitBrokers(cluster.admin
                .createTopic(CreateTopic.newBuilder()
                        .setName(topic)
                        .setPartitions(4)
                        .setReplicationFactor(cluster.runningBrokers().size())
                        .build())
                .getOffset());
    }

    private static Map<String, String> configs(QuorateClient client) {
        return client.blocking()
                .describeConfigs(ConfigResources.CLUSTER, Freshness.LINEARIZABLE)
                .getConfigsMap();
    }
}
