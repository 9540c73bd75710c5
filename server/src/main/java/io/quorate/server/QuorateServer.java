package io.quorate.server;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.quorate.log.RocksStore;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.store.StoredState;
import io.quorate.server.core.Disk;
import io.quorate.server.core.LocalFront;
import io.quorate.server.core.Node;
import io.quorate.server.core.observe.Observer;
import io.quorate.server.core.observe.Vitals;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.grpc.EventLoop;
import io.quorate.transport.grpc.GrpcListener;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running controller. It has three threads: one for the node and its sockets, one for the log, one for snapshots. */
public final class QuorateServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(QuorateServer.class);

    private final RocksStore store;
    private final EventLoop loop = new EventLoop("quorate-node");
    private final ExecutorService logWriter = worker("quorate-log");
    private final ExecutorService snapshotWorker = worker("quorate-snapshot");
    private final HealthStatusManager health = new HealthStatusManager();
    private final Node node;

    private QuorateServer(ServerSettings settings, InetSocketAddress socket, RocksStore store) {
        this.store = store;
        try {
            Charter charter = settings.node().charter();
            checkBelongs(settings, store.recovered());
            node = new Node(
                    settings.node().with(store.wasRepaired() ? charter.afterRepair() : charter),
                    settings.kafka(),
                    loop.environment(settings.tls()),
                    new Disk(store, logWriter, snapshotWorker));
            var others = List.of(
                    health.getHealthService().bindService(),
                    ProtoReflectionServiceV1.newInstance().bindService());
            reportHealth(false);
            GrpcListener.start(loop, socket, settings.tls(), node.endpoints(), others, loop);
        } catch (RuntimeException e) {
            release();
            throw e;
        }
        loop.execute(() -> node.start(this::reportHealth, loop::close));
        LOG.info("Controller {} is listening on {}", settings.nodeId(), settings.listen());
    }

    /**
     * Opens the data directory, creating it if need be, and starts to serve.
     *
     * @throws ConfigurationException if a node cannot work with these settings
     * @throws StoreException if the disk fails, or a lone voter finds its data damaged
     */
    public static QuorateServer start(ServerSettings settings) {
        InetSocketAddress socket =
                GrpcListener.resolve(settings.listen(), settings.insecure() || settings.tls() != null);
        boolean alone = settings.node().charter().voters().size() == 1;
        RocksStore store = DataDirs.open(() -> alone
                ? RocksStore.open(settings.dataDir(), settings.nodeId())
                : RocksStore.openOrRepair(settings.dataDir(), settings.nodeId()));
        return new QuorateServer(settings, socket, store);
    }

    private static void checkBelongs(ServerSettings settings, StoredState stored) {
        String conflict = settings.node().charter().conflictWith(stored);
        if (conflict != null) {
            throw new ConfigurationException(
                    "%s belongs to a cluster with %s. Correct the option, or use another --data-dir."
                            .formatted(settings.dataDir(), conflict));
        }
    }

    private void reportHealth(boolean current) {
        health.setStatus(
                HealthStatusManager.SERVICE_NAME_ALL_SERVICES,
                current ? ServingStatus.SERVING : ServingStatus.NOT_SERVING);
    }

    private static ExecutorService worker(String name) {
        return Executors.newSingleThreadExecutor(
                new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build());
    }

    /** For a front of another protocol, such as Kafka's. */
    public LocalFront front() {
        return node.front();
    }

    /** Has the observer told of this node's work from now on, in place of any other. */
    public void observe(Observer observer) {
        loop.execute(() -> node.observe(observer));
    }

    /** Completes on the node's thread, and so never if that hangs or has stopped. */
    public CompletableFuture<Vitals> vitals() {
        return CompletableFuture.supplyAsync(node::vitals, loop);
    }

    /** Why this is not a caught-up voter that can serve a linearizable read, if it is not. Completes as {@link #vitals} does. */
    public CompletableFuture<Optional<String>> whyNotReady() {
        var answer = new CompletableFuture<Optional<String>>();
        loop.execute(() -> node.checkReady(why -> answer.complete(Optional.ofNullable(why))));
        return answer;
    }

    /** Completes on {@link #close} or on removal from the quorum, or fails with the reason if the node stops by itself, as on a failed sync. */
    public CompletableFuture<Void> stopped() {
        return loop.haltedElsewhere();
    }

    /** Hands over the leadership, if this node has it, and stops. */
    @Override
    public void close() {
        loop.finish(node::handOver);
        release();
    }

    private void release() {
        loop.close();
        logWriter.shutdown();
        snapshotWorker.shutdown();
        store.close();
    }
}
