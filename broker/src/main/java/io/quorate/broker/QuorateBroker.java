package io.quorate.broker;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.quorate.broker.core.BrokerMemory;
import io.quorate.broker.core.BrokerNode;
import io.quorate.broker.core.Hosting;
import io.quorate.broker.host.Host;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.access.Rights;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Principal;
import io.quorate.transport.grpc.Callers;
import io.quorate.transport.grpc.EventLoop;
import io.quorate.transport.grpc.GrpcListener;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running broker. On one thread of its own it registers with the quorum, heartbeats, follows the log into a cache, and
 * serves that cache to clients over gRPC. On another it tells its {@link Host} which partitions to lead, follow and drop.
 */
public final class QuorateBroker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(QuorateBroker.class);

    private static final Duration INTERRUPT_GRACE = Duration.ofSeconds(1);

    private final @Nullable StateDirectory directory;
    private final EventLoop loop = new EventLoop("quorate-broker");
    private final ExecutorService hostThread = Executors.newSingleThreadExecutor(this::newHostThread);
    private final ExecutorService servicePool = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("quorate-service-%d")
            .setDaemon(true)
            .build());
    private final BrokerNode node;
    private volatile @Nullable Thread hostCaller;

    private QuorateBroker(BrokerSettings settings, InetSocketAddress socket, @Nullable StateDirectory directory) {
        this.directory = directory;
        try {
            var hosting = new Hosting(
                    settings.host(), hostThread, settings.callbackLimit().toMillis());
            node = new BrokerNode(
                    settings.profile(),
                    directory == null ? BrokerMemory.NONE : directory,
                    hosting,
                    loop.environment(settings.tls()));
            GrpcListener.start(loop, socket, settings.tls(), node.endpoints(), settings.services(), servicePool);
        } catch (RuntimeException e) {
            release();
            throw e;
        }
        loop.onHalt(node::abandonHost);
        loop.execute(node::start);
        LOG.info("Broker {} is listening on {}", settings.profile().id(), settings.listen());
    }

    /**
     * Starts to serve, and registers in the background once the quorum can be reached.
     *
     * @throws io.quorate.transport.ConfigurationException if a broker cannot work with these settings
     */
    public static QuorateBroker start(BrokerSettings settings) {
        InetSocketAddress socket =
                GrpcListener.resolve(settings.listen(), settings.insecure() || settings.tls() != null);
        Path dataDir = settings.dataDir();
        return new QuorateBroker(
                settings,
                socket,
                dataDir == null
                        ? null
                        : new StateDirectory(dataDir, settings.profile().id()));
    }

    private Thread newHostThread(Runnable work) {
        var thread = new Thread(work, "quorate-host");
        thread.setDaemon(true);
        hostCaller = thread;
        return thread;
    }

    /** The cache: an immutable, committed state of the cluster. It never moves back, and stays with no quorum. */
    public MetadataImage image() {
        return node.image();
    }

    /** Whether the cache holds this process's own registration, and so is fit to be served. */
    public boolean isServing() {
        return node.isServing();
    }

    /** This process's own entry in the cache, if it has one. Completes on the broker's thread, and so never if that hangs or has stopped. */
    public CompletableFuture<Optional<Broker>> registration() {
        return CompletableFuture.supplyAsync(() -> Optional.ofNullable(node.registration()), loop);
    }

    /** How long ago the cache was last known to be current. */
    public Duration age() {
        return Duration.ofMillis(node.ageMs());
    }

    /**
     * Whether the cached ACLs let the principal, calling from that IP address, do that to the resource. Nothing is allowed
     * until the cache has caught up, or once the broker has stopped.
     */
    public boolean allows(
            String principal, String hostIp, Acl.Operation operation, Acl.ResourceType type, String name) {
        return node.isServing() && node.image().acls().allows(principal, hostIp, operation, type, name);
    }

    /** The same for a {@link #caller}. An admin is allowed everything, and so is anyone where there is no TLS. */
    public boolean allows(Principal caller, Acl.Operation operation, Acl.ResourceType type, String name) {
        return node.isServing() && new Rights(caller, node.image().acls()).allows(operation, type, name);
    }

    /**
     * Who makes the call that this thread is serving, in one of the host's {@linkplain BrokerSettings.Builder#service
     * services}.
     *
     * @throws IllegalStateException anywhere else
     */
    public static Principal caller() {
        return Callers.current();
    }

    /** Completes on {@link #close}, or fails with the reason if the broker stops by itself, as when its host throws. */
    public CompletableFuture<Void> stopped() {
        return loop.haltedElsewhere();
    }

    /** Has the quorum move this broker's leaderships to others, has the host flush, and stops. */
    @Override
    public void close() {
        checkState(
                !Thread.currentThread().equals(hostCaller), "A callback cannot close its broker. To stop it, throw.");
        loop.finish(node::shutDown);
        release();
    }

    private void release() {
        loop.close();
        hostThread.shutdownNow();
        servicePool.shutdown();
        if (directory == null) {
            return;
        }
        if (Uninterruptibles.awaitTerminationUninterruptibly(
                hostThread, INTERRUPT_GRACE.toMillis(), TimeUnit.MILLISECONDS)) {
            directory.close();
        } else {
            // A callback that ignores its interrupt may still be writing, so no other broker may open the directory
            // yet.
            newHostThread(() -> {
                        Uninterruptibles.awaitTerminationUninterruptibly(hostThread);
                        directory.close();
                    })
                    .start();
        }
    }
}
