package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.kafka.KafkaBridge;
import io.quorate.metadata.Backups;
import io.quorate.metadata.MetadataImage;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A lone controller with its bridge, in this process. */
final class BridgedNode implements AutoCloseable {
    static final String CLUSTER_ID = "bridged";

    final Address address = Ports.next();
    final BlockingClient admin;
    private final QuorateServer server;
    private final KafkaBridge bridge;
    private final QuorateClient client;

    BridgedNode(Path dataDir, Tls own, Tls admins) {
        Address voter = Ports.next();
        ServerSettings settings = ServerSettings.builder(1, new TreeMap<>(Map.of(1, voter)), dataDir)
                .clusterId(CLUSTER_ID)
                .sessionTimeout(Duration.ofHours(1))
                .kafkaListen(address)
                .tls(own)
                .build();
        server = QuorateServer.start(settings);
        bridge = KafkaBridge.start(server, settings);
        client = QuorateClient.builder(List.of(voter))
                .tls(admins)
                .timeout(Cluster.PATIENCE)
                .build();
        admin = client.blocking();
        Cluster.eventually(() ->
                assertThat(image().standing().kafkaVoters().getVotersList()).isNotEmpty());
    }

    MetadataImage image() {
        return Backups.image(admin.takeBackup(Freshness.LINEARIZABLE));
    }

    @Override
    public void close() {
        client.close();
        server.close();
        bridge.close();
    }
}
