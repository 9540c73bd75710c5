package io.quorate.jepsen.real;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.MoreCollectors;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.Watch;
import io.quorate.raft.store.StoreException;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A block in the middle of a running controller's log goes bad, and then somebody needs the entries in it. */
@Timeout(120)
class BadBlockTest {
    private final Address address = Ports.next();

    @TempDir
    Path directory;

    private QuorateClient client;
    private QuorateServer server;
    private long firstOffset;
    private long lastOffset;
    private Path table;

    @BeforeEach
    void damageTheLog() throws IOException {
        var settings = ServerSettings.builder(1, new TreeMap<>(Map.of(1, address)), directory.resolve("voter"))
                .build();
        server = QuorateServer.start(settings);
        client = QuorateClient.builder(List.of(address))
                .timeout(Cluster.PATIENCE)
                .build();
        firstOffset = pad(0);
        for (int i = 1; i < 20; i++) {
            lastOffset = pad(i);
        }
        // A restart moves the entries from memory into a table file.
        server.close();
        server = QuorateServer.start(settings);
        pad(20);
        try (Stream<Path> files = Files.list(settings.dataDir().resolve("rocksdb"))) {
            table = files.filter(file -> file.toString().endsWith(".sst"))
                    .filter(file -> file.toFile().length() > 500_000)
                    .collect(MoreCollectors.onlyElement());
        }
        try (var file = new RandomAccessFile(table.toFile(), "rw")) {
            file.seek(file.length() / 2);
            file.writeLong(0);
        }
    }

    @AfterEach
    void close() {
        client.close();
        server.close();
    }

    @Test
    void k2_aControllerThatFeedsAStreamAcrossItStopsAndNamesTheFile() {
        var _ = client.watch(Watch.newBuilder().setAfterOffset(firstOffset).build());
        assertStopsAndNamesTheFile();
    }

    @Test
    void k2_aControllerThatReadsAHistoryAcrossItStopsAndNamesTheFile() {
        var _ = client.listHistory(
                ListHistory.newBuilder().setSubject(ConfigResources.CLUSTER).build(), Freshness.LINEARIZABLE);
        assertStopsAndNamesTheFile();
    }

    @Test
    void k2_aLeaderThatCatchesUpAFollowerAcrossItStopsAndNamesTheFile() {
        try (var follower = QuorateServer.start(ServerSettings.joining(2, List.of(address), directory.resolve("new"))
                .listen(Ports.next())
                .build())) {
            assertStopsAndNamesTheFile();
            assertThat(follower.vitals().join().image().offset()).isLessThan(lastOffset);
        }
    }

    private void assertStopsAndNamesTheFile() {
        assertThatThrownBy(() -> server.stopped().get(Cluster.PATIENCE.toSeconds(), SECONDS))
                .cause()
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("checksum", table.getFileName().toString());
    }

    private long pad(int number) {
        return client.blocking()
                .alterConfigs(AlterConfigs.newBuilder()
                        .setResource(ConfigResources.CLUSTER)
                        .addEdits(ConfigEdit.newBuilder().setKey("app.padding").setValue(number + "x".repeat(30_000)))
                        .build())
                .getOffset();
    }
}
