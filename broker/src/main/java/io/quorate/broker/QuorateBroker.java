package io.quorate.broker;
import java.util.List;

import io.quorate.broker.core.BrokerMemory;
import io.quorate.broker.core.BrokerNode;
import io.quorate.metadata.MetadataImage;
import io.quorate.transport.grpc.EventLoop;
import io.quorate.transport.grpc.GrpcListener;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running broker. On one thread of its own it registers with the quorum, heartbeats, follows the log into a cache, and
 * serves that cache to clients over gRPC.
 */
public final class QuorateBroker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(QuorateBroker.class);

    private final @Nullable StateDirectory directory;
    private final EventLoop loop = new EventLoop("quorate-broker");
    private final BrokerNode node;

    private QuorateBroker(BrokerSettings settings, InetSocketAddress socket, @Nullable StateDirectory directory) {
        this.directory = directory;
        try {
            node = new BrokerNode(
                    settings.profile(), directory == null ? BrokerMemory.NONE : directory, loop.environment());
            GrpcListener.start(loop, socket, node.endpoints(), List.of(), loop);
        } catch (RuntimeException e) {
            release();
            throw e;
        }
        loop.execute(node::start);
        LOG.info("Broker {} is listening on {}", settings.profile().id(), settings.listen());
    }

    /**
     * Starts to serve, and registers in the background once the quorum can be reached.
     *
     * @throws ConfigurationException if a broker cannot work with these settings
     */
    public static QuorateBroker start(BrokerSettings settings) {
        InetSocketAddress socket = GrpcListener.resolve(settings.listen(), settings.insecure());
        Path dataDir = settings.dataDir();
        return new QuorateBroker(
                settings,
                socket,
                dataDir == null
                        ? null
                        : new StateDirectory(dataDir, settings.profile().id()));
    }

    /** The cache: an immutable, committed state of the cluster. It never moves back, and stays with no quorum. */
    public MetadataImage image() {
        return node.image();
    }

    /** How long ago the cache was last known to be current. */
    public Duration age() {
        return Duration.ofMillis(node.ageMs());
    }

    /** Completes on {@link #close}, or fails with the reason if the broker stops by itself, as when its id is taken. */
    public CompletableFuture<Void> stopped() {
        return loop.haltedElsewhere();
    }

    /** Has the quorum move this broker's leaderships to others, and stops. */
    @Override
    public void close() {
        loop.finish(node::shutDown);
        release();
    }

    private void release() {
        loop.close();
        if (directory != null) {
            directory.close();
        }
    }
}
