package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.quorate.broker.BrokerSettings;
import io.quorate.broker.QuorateBroker;
import io.quorate.client.backup.BackupFile;
import io.quorate.log.RocksStore;
import io.quorate.proto.Messages;
import io.quorate.proto.api.Backup;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ImageChunk;
import io.quorate.proto.log.SnapshotChunk;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.StoredState;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One version's files: a controller's directory, a broker's, a backup of that cluster, and their content as text. */
record FixtureSet(Path root) {
    static final Path ALL = Path.of("src/test/resources/formats");

    /** A directory keeps its voter's address, so this is fixed, below the ports that other tests are given. */
    static final Address CONTROLLER = new Address("127.0.0.1", 21_990);

    Path controller() {
        return root.resolve("controller");
    }

    Path broker() {
        return root.resolve("broker");
    }

    Path backup() {
        return root.resolve("cluster.backup");
    }

    Path content() {
        return root.resolve("content.txt");
    }

    /** Returns once it leads. */
    QuorateServer startController() {
        var voters = new TreeMap<>(Map.of(1, CONTROLLER));
        QuorateServer server = QuorateServer.start(ServerSettings.builder(1, voters, controller())
                .clusterId("fixture")
                .kafkaListen(new Address(CONTROLLER.host(), CONTROLLER.port() + 1))
                .logRetentionBytes(128 << 10)
                .logRetention(Duration.ofDays(36_500))
                .build());
        Cluster.eventually(() -> assertThat(server.whyNotReady().join()).isEqualTo(Optional.empty()));
        return server;
    }

    QuorateBroker startBroker(int id) {
        BrokerSettings.Builder settings = BrokerSettings.builder(id, Ports.next(), List.of(CONTROLLER))
                .advertise(new Address("broker" + id + ".example", 9290))
                .rack("rack" + id);
        QuorateBroker broker = QuorateBroker.start((id == 1 ? settings.dataDir(broker()) : settings).build());
        Cluster.eventually(
                () -> assertThat(broker.isServing() && broker.image().broker(id).active())
                        .isTrue());
        return broker;
    }

    FixtureSet copyTo(Path target) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.toList()) {
                Files.copy(file, target.resolve(root.relativize(file)));
            }
        }
        return new FixtureSet(target);
    }

    /** Every field of the controller's directory and of the backup, a message to a line. It changes the directory. */
    List<String> describe() {
        var lines = new ArrayList<String>();
        try (RocksStore store = RocksStore.open(controller(), 1)) {
            StoredState state = store.recovered();
            lines.add(line("self", state.self()));
            lines.add(line("founding", state.founding()));
            lines.add(line("vote", state.vote()));
            lines.add("log after %s through %s, committed through %s"
                    .formatted(state.startIndex(), state.lastIndex(), state.commitIndex()));
            for (SnapshotMeta snapshot : state.snapshots()) {
                lines.add(line("snapshot", snapshot));
                for (int chunk = 0; chunk < snapshot.getChunksCount(); chunk++) {
                    lines.add(line("  chunk", Messages.parse(SnapshotChunk.parser(), store.chunk(snapshot, chunk))));
                }
            }
            for (Entry entry : store.entries(state.startIndex() + 1, state.lastIndex(), Integer.MAX_VALUE)) {
                lines.add(line("entry", entry.toBuilder().clearData().build()));
                if (entry.hasData()) {
                    lines.add(line("  batch", Messages.parse(Batch.parser(), entry.getData())));
                }
            }
        }
        Backup backup = BackupFile.read(backup());
        lines.add(line("backup", backup.toBuilder().clearImageChunks().build()));
        backup.getImageChunksList()
                .forEach(chunk -> lines.add(line("  chunk", Messages.parse(ImageChunk.parser(), chunk))));
        return lines;
    }

    private static String line(String label, Message message) {
        return (label + " " + TextFormat.printer().shortDebugString(message)).stripTrailing();
    }
}
