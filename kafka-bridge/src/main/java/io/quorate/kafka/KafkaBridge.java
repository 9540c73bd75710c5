package io.quorate.kafka;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.quorate.kafka.log.Fetches;
import io.quorate.kafka.log.SnapshotFetches;
import io.quorate.kafka.log.Snapshots;
import io.quorate.kafka.node.NodeLink;
import io.quorate.kafka.node.NodeWatch;
import io.quorate.kafka.wire.KafkaPort;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import io.quorate.transport.grpc.GrpcListener;
import io.quorate.transport.tls.Tls;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves Kafka's controller protocol for one node. */
public final class KafkaBridge implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaBridge.class);

    /** More than one, so that measuring a large snapshot does not hold up the log. */
    private static final int WORKERS = 3;

    private final KafkaPort port = new KafkaPort();
    private final ExecutorService workers = Executors.newFixedThreadPool(
            WORKERS,
            new ThreadFactoryBuilder()
                    .setNameFormat("quorate-kafka-log")
                    .setDaemon(true)
                    .build());

    private KafkaBridge() {}

    /**
     * Listens where the server's settings say, under the same rules of TLS.
     *
     * @throws ConfigurationException if it cannot listen there
     */
    public static KafkaBridge start(QuorateServer server, ServerSettings settings) {
        Address address = settings.kafkaListen();
        checkArgument(address != null, "The settings have no address for Kafka.");
        InetSocketAddress socket = GrpcListener.resolve(address, settings.insecure() || settings.tls() != null);
        var bridge = new KafkaBridge();
        try {
            bridge.listen(socket, server, settings.tls());
        } catch (RuntimeException e) {
            bridge.close();
            throw e;
        }
        LOG.info("Kafka's brokers are served on {}", address);
        return bridge;
    }

    private void listen(InetSocketAddress socket, QuorateServer server, @Nullable Tls tls) {
        var watch = new NodeWatch(server.front(), port.thread());
        var snapshots = new Snapshots(port.thread(), workers);
        Set<Fetches> allFetches = new HashSet<>();
        port.listen(socket, tls, () -> {
            var node = new NodeLink(server.front(), watch);
            return new Router(
                    node,
                    new Fetches(node, snapshots, workers, port.log()),
                    new SnapshotFetches(node, snapshots, workers, port.log()),
                    port.log(),
                    allFetches);
        });
    }

    @Override
    public void close() {
        port.close();
        workers.shutdown();
    }
}
