package io.quorate.broker.core;
import io.quorate.proto.api.MetadataRequest;

import com.google.common.collect.Iterators;
import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataDelta;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Queries;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerMetadataGrpc;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.DescribeCluster;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Environment;
import io.quorate.transport.Pacer;
import io.quorate.transport.Ticker;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;

/** One broker: wires its cache, its session and its in-sync sets together. */
public final class BrokerNode {
    private static final long CALL_TIMEOUT_MS = 10_000;

    private final int id;
    private final BrokerMemory memory;
    private final Ticker clock;
    private final Pacer pacer;
    private final Calls calls;
    private final LogFollower follower;
    private final Session session;
    private final IsrKeeper isrKeeper;
    private BrokerMemory.Remembered remembered;
    private volatile boolean serving;

    public BrokerNode(BrokerProfile profile, BrokerMemory memory, Environment environment) {
        this.id = profile.id();
        this.memory = memory;
        this.remembered = memory.load();
        var context = new ClientContext(
                environment, new Controllers(profile.quorum(), remembered.history()), CALL_TIMEOUT_MS);
        this.clock = context.clock();
        this.pacer = new Pacer(environment.scheduler());
        this.calls = new Calls(context, false);
        this.session = new Session(profile, remembered.cleanEpoch(), calls, context);
        this.isrKeeper = new IsrKeeper(calls);
        this.follower = new LogFollower(context, new LogListener());
    }

    public List<Endpoint<?, ?>> endpoints() {
        return List.of(new Endpoint<>(
                BrokerMetadataGrpc.getDescribeMethod(), link -> new MetadataStream(link, pacer, this::describe)));
    }

    public void start() {
        clock.start(this::tick);
        tick();
    }

    /** Moves this broker's leaderships to others, or gives up if the quorum does not answer. */
    public void shutDown(Runnable done) {
        session.shutDown(cleanEpoch -> {
            if (cleanEpoch.isPresent()) {
                remember(new BrokerMemory.Remembered(remembered.history(), cleanEpoch));
            }
            done.run();
        });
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

    private void tick() {
        follower.tick();
        session.tick();
        Broker self = session.registrationIn(image());
        if (self != null && self.active()) {
            isrKeeper.tick(image(), self);
        }
        calls.tick();
    }

    private Iterator<ClusterMetadata> describe(MetadataRequest request) {
        if (!serving) {
            throw new Refusal(
                    Reason.BROKER_NOT_AVAILABLE,
                    "Broker %d has not yet caught up with the quorum. Ask again, or ask another.".formatted(id));
        }
        long ageMs = ageMs();
        Iterator<Answer> parts = Queries.answer(
                image(), Read.newBuilder().setDescribeCluster(DescribeCluster.newBuilder().addAllTopics(request.getTopicsList())).build(), id);
        return Iterators.transform(
                parts,
                part -> part.getClusterMetadata().toBuilder().setAgeMs(ageMs).build());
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
            // Before its own registration, the cache could be older than what this broker's predecessor served.
            serving = serving || session.registrationIn(image) != null;
            session.onChange(image, delta);
            isrKeeper.onChange(delta);
        }
    }
}
