package io.quorate.broker.core;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.metadata.MetadataDelta;
import io.quorate.metadata.MetadataImage;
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

/** One broker: wires its cache, its session and its host together. */
public final class BrokerNode {
    private static final long CALL_TIMEOUT_MS = 10_000;

    private final int id;
    private final BrokerMemory memory;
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
    private BrokerMemory.Remembered remembered;
    private boolean opened;

    /** From when the host has opened until it is known whether this start is a clean one. */
    private @Nullable Restart restart;

    private volatile boolean serving;

    public BrokerNode(BrokerProfile profile, BrokerMemory memory, Hosting hosting, Environment environment) {
        this.id = profile.id();
        this.memory = memory;
        this.remembered = memory.load();
        this.scheduler = environment.scheduler();
        var context = new ClientContext(
                environment, new Controllers(profile.quorum(), remembered.history()), CALL_TIMEOUT_MS);
        this.clock = context.clock();
        this.calls = new Calls(context, false);
        this.hostThread = new HostThread(hosting, scheduler, clock);
        this.briefer = new Briefer(id, hostThread, this::onWish);
        this.host = new HostFeed(id, hostThread, briefer, scheduler, this::onHostProgress);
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
        OptionalLong cleanEpoch = remembered.cleanEpoch();
        if (cleanEpoch.isPresent()) {
            // It vouches for the data as it was left. Once the host has touched that, a later start may not count on
            // it.
            remember(new BrokerMemory.Remembered(remembered.history(), OptionalLong.empty()));
        }
        hostThread.run(() -> found.set(briefer.open(cleanEpoch)), () -> onOpened(verifyNotNull(found.get())));
    }

    /** Moves this broker's leaderships to others, or gives up if the quorum does not answer. Then the host flushes. */
    public void shutDown(Runnable done) {
        session.shutDown(epoch -> host.finish(safe -> {
            if (safe && epoch.isPresent()) {
                remember(new BrokerMemory.Remembered(remembered.history(), epoch));
            }
            done.run();
        }));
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

    private void onOpened(Restart found) {
        // Any quorum would be accepted, and one that is not the data's own would have all of it dropped.
        if (remembered.history() == null && !found.held().isEmpty()) {
            throw new ConfigurationException(
                    ("The host holds %d partitions, but broker %d has no record of their cluster."
                                    + " A host with data needs a data directory, and the same one each time. Restore that, or remove the partitions.")
                            .formatted(found.held().size(), id));
        }
        opened = true;
        restart = found;
        judgeRestart();
        tick();
    }

    private void judgeRestart() {
        if (restart != null && restart.canJudgeBy(image())) {
            session.begin(restart.previousEpoch(image()));
            restart = null;
        }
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

    private void remember(BrokerMemory.Remembered next) {
        memory.save(next);
        remembered = next;
    }

    private final class LogListener implements LogFollower.Listener {
        @Override
        public void onStatus(NodeStatus status) {
            if (remembered.history() == null) {
                remember(new BrokerMemory.Remembered(status.getHistory(), OptionalLong.empty()));
            }
            session.onStatus(status);
        }

        @Override
        public void onChange(MetadataImage image, MetadataDelta delta) {
            judgeRestart();
            session.onChange(image, delta);
            // Before its own registration, the cache could be older than what this broker's predecessor acted on.
            boolean registered = session.registrationIn(image) != null;
            serving = serving || registered;
            if (serving) {
                host.onChange(image, delta, registered);
                metadata.onChange();
            }
        }
    }
}
