package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.log.RocksStore;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.QuorumVerified;
import io.quorate.proto.api.QuorumVerified.Member.Verdict;
import io.quorate.proto.raft.Entry;
import io.quorate.raft.store.StoreChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RepairIT extends ClusterTest {
    @Test
    void d4_aControllerRepairsADamagedDiskByItself() throws IOException {
        start(3);
        var load = new WriteLoad(cluster);
        load.awaitProgress();
        int victim = cluster.leader();
        cluster.controller(victim).close();
        Path damaged = flipABit(cluster.dataDir(victim));

        cluster.startController(victim);
        cluster.awaitVoters();

        assertThat(cluster.controller(victim).stderr()).contains("is damaged", "damaged-1", "is a learner");
        assertThat(cluster.dataDir(victim).resolve("damaged-1/rocksdb").resolve(damaged.getFileName()))
                .exists();
        cluster.admin.transferLeadership(victim);
        cluster.controller(cluster.anyFollower()).close();
        load.awaitProgress();
        load.stop();
        load.audit();
    }

    @Test
    void d4_aLoneVoterStopsAndNamesTheFile() throws IOException {
        start(1);
        cluster.admin.alterConfigs(setting("app.kept", "x".repeat(10_000)));
        cluster.controller(1).close();
        Path damaged = flipABit(cluster.dataDir(1));

        cluster.startController(1);

        cluster.controller(1).fails(1, "STORAGE_FAILURE", damaged.getParent() + " is damaged", "backup");
        assertThat(damaged).exists();
    }

    @Test
    void d3_aControllerWhoseImageDiffersStopsAndThenRepairsItself() {
        start(3);
        cluster.admin.alterConfigs(setting("app.colour", "green"));
        var load = new WriteLoad(cluster);
        assertThat(verdicts(cluster.ask("quorum verify --json").json(QuorumVerified.getDefaultInstance())))
                .containsOnly(Verdict.AGREES);

        corrupt(2, "green", "brown");
        // The marker that it replays on its way up is enough.
        cluster.startController(2);
        assertThat(cluster.controller(2).exitStatus()).isEqualTo(1);
        assertThat(cluster.controller(2).stderr()).contains("differs from the majority's");

        cluster.startController(2);
        cluster.awaitVoters();
        assertThat(verdicts(cluster.admin.verifyQuorum().getQuorumVerified()))
                .containsExactly(Verdict.AGREES, Verdict.AGREES, Verdict.AGREES);
        load.stop();
        load.audit();
    }

    @Test
    void d3_withNoMajorityEitherWayControllersOnlyRaiseTheAlarm() {
        start(3, "--verify-interval", "1s");
        cluster.controller(3).close();
        cluster.admin.alterConfigs(setting("app.colour", "green"));
        corrupt(2, "green", "brown");
        cluster.startController(2);
        var load = new WriteLoad(cluster);

        for (int id : List.of(1, 2)) {
            eventually(() -> assertThat(cluster.controller(id).stderr()).contains("images differ", "[1] against [2]"));
        }
        Command verify = cluster.ask("quorum verify --json");
        verify.fails(1, "IMAGES_DIFFER");
        assertThat(verify.stdout()).contains("\"consistent\": false", "UNCHECKED");
        load.awaitProgress();
        assertThat(cluster.runningControllers()).containsExactly(1, 2);

        // The third decides it.
        cluster.admin.transferLeadership(1);
        cluster.startController(3);
        assertThat(cluster.controller(2).exitStatus()).isEqualTo(1);
        load.awaitProgress();
        load.stop();
        load.audit();
    }

    @Test
    void d2_aFullDiskStopsItsControllerAloneAndLosesNothing() throws IOException {
        cluster = new Cluster(directory, 3);
        var disk = new SmallDisk(cluster, directory.resolve("small"));
        Object[] command = {
            Command.LAUNCHER,
            "run",
            "controller",
            "--id",
            1,
            "--voters",
            cluster.voters(),
            "--data-dir",
            directory.resolve("small/data")
        };
        Command cramped = disk.run(command);
        cluster.startController(2);
        cluster.startController(3);
        cluster.awaitVoters();
        cluster.admin.transferLeadership(1);
        var load = new WriteLoad(cluster);
        load.awaitProgress();

        disk.fill();
        // RocksDB has reserved some room ahead.
        for (int i = 0; cramped.isRunning(); i++) {
            assertThat(i).as("the writes that a full disk has taken").isLessThan(10_000);
            cluster.admin.alterConfigs(
                    setting("app.padding", Integer.toString(i % 10).repeat(30_000)));
        }
        assertThat(cramped.exitStatus()).isEqualTo(1);
        assertThat(cramped.stderr()).contains("STORAGE_FAILURE", "No space left on device");
        disk.run(command).fails(1, "STORAGE_FAILURE", "No space left on device");
        load.awaitProgress();

        disk.free();
        Command restarted = disk.run(command);
        cluster.awaitVoters();
        cluster.controller(2).close();
        load.awaitProgress();
        load.stop();
        load.audit();
        assertThat(restarted.stderr()).contains("is a voter").doesNotContain("damaged");
    }

    private static List<Verdict> verdicts(QuorumVerified verified) {
        return Lists.transform(verified.getMembersList(), QuorumVerified.Member::getVerdict);
    }

    private static AlterConfigs setting(String key, String value) {
        return AlterConfigs.newBuilder()
                .setResource(ConfigResources.CLUSTER)
                .addEdits(ConfigEdit.newBuilder().setKey(key).setValue(value))
                .build();
    }

    /** In the first record of the write-ahead log. */
    private static Path flipABit(Path dataDir) throws IOException {
        try (Stream<Path> files = Files.list(dataDir.resolve("rocksdb"))) {
            Path log = files.filter(file -> file.toString().endsWith(".log"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            byte[] content = Files.readAllBytes(log);
            content[20] ^= 1;
            return Files.write(log, content);
        }
    }

    /** Stops the controller and changes a word in its log, checksums and all, as faulty memory would have. */
    private void corrupt(int id, String word, String other) {
        long offset = cluster.status().getOffset();
        try (QuorateClient direct = QuorateClient.builder(List.of(cluster.controllerAddress(id)))
                .readOnlyFromNamed(true)
                .timeout(Cluster.PATIENCE)
                .build()) {
            direct.blocking().listBrokers(Freshness.atLeast(offset));
        }
        cluster.controller(id).close();
        try (var store = RocksStore.open(cluster.dataDir(id), id)) {
            List<Entry> entries = store.entries(1, store.recovered().lastIndex(), Integer.MAX_VALUE);
            List<Entry> changed = entries.stream()
                    .map(entry -> entry.hasData()
                            ? entry.toBuilder()
                                    .setData(ByteString.copyFrom(
                                            entry.getData().toString(ISO_8859_1).replace(word, other), ISO_8859_1))
                                    .build()
                            : entry)
                    .toList();
            assertThat(changed.equals(entries)).as("the log lacks the word").isFalse();
            store.write(List.of(new StoreChange.AppendEntries(changed)));
        }
    }
}
