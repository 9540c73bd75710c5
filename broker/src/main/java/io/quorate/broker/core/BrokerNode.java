package io.quorate.broker.core;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.client.core.Lineage;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataDelta;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.Histories;
import io.quorate.proto.api.History;
import io.quorate.proto.api.NodeStatus;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Environment;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Ticker;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One broker: wires its cache, its session and its host together. */
public final class BrokerNode {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerNode.class);
    private static final long CALL_TIMEOUT_MS = 10_000;

    private final int id;
    private final Custody custody;
    private final Controllers controllers;
    private final Scheduler scheduler;
    private final Ticker clock;
    private final Calls calls;
    private final HostThread hostThread;
    private final Briefer briefer;
    private final HostFeed host;
    private final Session session;
    private final IsrReporter isrReporter;
    private final LogFollower follower;
    private final MetadataService metadata;
    private boolean opened;
    private boolean stateless;

    /** From when the host has opened until it is first told of an image. */
    private @Nullable Restart restart;

    /** Whether it is known if this start is a clean one. */
    private boolean judged;

    /** The history that the session is with. It lags behind a restore until the cache has reloaded. */
    private @Nullable History joined;

    private MetadataImage lastImage = MetadataImage.EMPTY;
    private volatile boolean serving;

    public BrokerNode(BrokerProfile profile, BrokerMemory memory, Hosting hosting, Environment environment) {
        this.id = profile.id();
        this.custody = new Custody(id, memory);
        this.controllers = new Controllers(profile.quorum(), custody.lineage());
        this.joined = controllers.history();
        this.scheduler = environment.scheduler();
        var context = new ClientContext(environment, controllers, CALL_TIMEOUT_MS);
        this.clock = context.clock();
        this.calls = new Calls(context, false);
        this.hostThread = new HostThread(hosting, scheduler, clock);
        this.briefer = new Briefer(id, hostThread, this::onWish);
        this.host = new HostFeed(id, hostThread, briefer, custody, scheduler, this::onHostProgress);
        this.session = new Session(profile, host, calls, context);
        calls.onWriteStatus(session::tick);
        this.isrReporter = new IsrReporter(id, session::epoch, context, host::onOutcome);
        this.follower = new LogFollower(context, new LogListener());
        this.metadata = new MetadataService(id, follower, scheduler);
    }

    public List<Endpoint<?, ?>> endpoints() {
        return List.of(metadata.endpoint());
    }

    public void start() {
        clock.start(this::tick);
        var found = new AtomicReference<Restart>();
        OptionalLong cleanEpoch = custody.takeCleanEpoch();
        hostThread.run(() -> found.set(briefer.open(cleanEpoch)), () -> onOpened(verifyNotNull(found.get())));
    }

    /** Moves this broker's leaderships to others, or gives up if the quorum does not answer. Then the host flushes. */
    public void shutDown(Runnable done) {
        session.shutDown(epoch -> {
            History confirmedBy = controllers.history();
            host.finish(safe -> {
                if (safe) {
                    custody.stoppedCleanly(epoch, confirmedBy);
                }
                done.run();
            });
        });
    }

    /** The broker has stopped: it starts no more callbacks, and vouches for no leadership and no ACL. */
    public void abandonHost() {
        serving = false;
        hostThread.abandon();
    }

    /** The cache: a committed prefix of the log, which never moves back. Any thread may call this. */
    public MetadataImage image() {
        return follower.image();
    }

    /** How long ago the cache was last known to be current. Any thread may call this. */
    public long ageMs() {
        return follower.ageMs();
    }

    /** Whether the cache has reached this process's registration. Any thread may call this. */
    public boolean isServing() {
        return serving;
    }

    /** This process's own entry in the cache, or null before it has registered and once it has been replaced. */
    public @Nullable Broker registration() {
        return session.registrationIn(image());
    }

    private void onOpened(Restart found) {
        // Any quorum would be accepted, and one that is not the data's own would have all of it dropped.
        if (joined == null && !found.held().isEmpty()) {
            throw new ConfigurationException(
                    ("The host holds %d partitions, but broker %d has no record of their cluster."
                                    + " A host with data needs a data directory, and the same one each time. Restore that, or remove the partitions.")
                            .formatted(found.held().size(), id));
        }
        opened = true;
        restart = found;
        stateless = found.stateless();
        judgeRestart();
        tick();
    }

    private void judgeRestart() {
        if (!judged && restart != null && restart.canJudgeBy(image())) {
            judged = true;
            session.begin(restart.previousEpoch(image()));
        }
    }

    private void rejoin(History history, MetadataImage restored) {
        LOG.warn("Reloaded the cache from {}, which was restored from a backup", Histories.describe(history));
        Restart standing = restart != null
                ? restart
                : Restart.ofRunning(id, session.registrationIn(lastImage), lastImage, restored, stateless);
        joined = history;
        judged = true;
        session.rejoin(restored, standing.previousEpochAfterRestore(restored));
    }

    private void onWish(LedPartition partition) {
        scheduler.execute(() -> isrReporter.add(partition));
    }

    private void onHostProgress() {
        session.tick();
    }

    private void tick() {
        if (opened) {
            follower.tick();
        }
        host.tick();
        session.tick();
        calls.tick();
        isrReporter.tick();
        metadata.tick();
    }

    private final class LogListener implements LogFollower.Listener {
        @Override
        public void onStatus(NodeStatus status) {
            if (joined == null) {
                joined = status.getHistory();
                custody.joinFirst(Lineage.of(status));
            } else if (!joined.equals(status.getHistory())) {
                session.awaitRestoredImage();
            }
            session.onStatus(status);
        }

        @Override
        public void onChange(MetadataImage image, MetadataDelta delta) {
            Lineage lineage = follower.lineage();
            if (!lineage.history().equals(joined)) {
                rejoin(lineage.history(), image);
            }
            lastImage = image;
            judgeRestart();
            session.onChange(image, delta);
            // Before its own registration, the cache could be older than what this broker's predecessor acted on.
            boolean registered = session.registrationIn(image) != null;
            serving = serving || registered;
            if (serving) {
                restart = null;
                host.onChange(image, delta, lineage, registered);
                metadata.onChange();
            }
        }
    }
}
