package io.quorate.server.core;

import io.quorate.proto.api.History;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.peer.Greeting;
import io.quorate.proto.peer.PeerGrpc;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Effects;
import io.quorate.raft.Raft;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.calls.NodeView;
import io.quorate.server.core.calls.Offloader;
import io.quorate.server.core.calls.RequestHandler;
import io.quorate.server.core.digests.Auditor;
import io.quorate.server.core.observe.Observer;
import io.quorate.server.core.observe.Stopwatch;
import io.quorate.server.core.observe.Vitals;
import io.quorate.server.core.peers.Peers;
import io.quorate.server.core.peers.Presence;
import io.quorate.server.core.state.CommittedState;
import io.quorate.server.core.state.Snapshots;
import io.quorate.server.core.state.Timeline;
import io.quorate.server.core.streams.Streams;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Environment;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Ticker;
import io.quorate.transport.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One controller. Inputs only change state and ask for a turn; the turn does the work for all of them together. */
public final class Node {

    private final Timing timing;
    private final Scheduler scheduler;
    private final Disk disk;
    private final Ticker clock;
    private final Turn turn;
    private final Raft raft;
    private final CommittedState state;
    private final Snapshots snapshots;
    private final Timeline timeline;
    private final Presence presence;
    private final Peers peers;
    private final Auditor auditor;
    private final Stopwatch stopwatch;
    private final MemberNews memberNews;
    private final Exits exits;
    private final NodeView view;
    private final RequestHandler handler;
    private final Streams streams;
    private final LocalFront front;
    private final Announcer announcer;
    private Consumer<Boolean> onCurrent = current -> {};
    private Runnable onRemoved = () -> {};
    private long choresAtMs;
    private long streamedVersion;
    private @Nullable Runnable onHandedOver;
    private long handOverByMs;

    /** Rebuilds the state from the disk. Nothing else happens until {@link #start}. */
    public Node(NodeSettings settings, Environment environment, Disk disk) {
        this(settings, null, environment, disk);
    }

    /** For a node that may also serve Kafka's brokers. */
    public Node(NodeSettings settings, @Nullable KafkaListener kafka, Environment environment, Disk disk) {
        this.timing = settings.timing();
        this.scheduler = environment.scheduler();
        this.disk = disk;
        this.clock = new Ticker(scheduler, timing.tickMs());
        this.turn = new Turn(scheduler, this::turn);
        this.raft = new Raft(settings.charter(), timing, settings.raftLimits(), disk.store(), environment.random());
        this.state = new CommittedState(raft.log());
        this.snapshots =
                new Snapshots(raft, state, disk.store(), settings.retention(), scheduler, disk.snapshotWorker());
        this.presence = new Presence(Greeting.newBuilder()
                .setReplica(raft.self())
                .setAddress(settings.charter().address())
                .setVersion(settings.version())
                .setFormatLevel(settings.formatLevel())
                .setKafkaAddress(kafka == null ? "" : kafka.address().toString())
                .build());
        this.peers = new Peers(raft, presence, environment.dialer(), timing, clock, turn);
        this.auditor =
                new Auditor(raft.roster(), state, presence, peers::greetAll, scheduler, disk.snapshotWorker(), timing);
        this.timeline = new Timeline(raft.log(), state, snapshots, clock);
        this.view = new NodeView(
                raft,
                state,
                presence,
                settings.charter().voters(),
                settings.controller().sessionTimeoutMs(),
                clock);
        this.stopwatch = new Stopwatch(scheduler);
        this.handler = new RequestHandler(
                raft,
                state,
                view,
                settings.calls(kafka == null ? "" : kafka.name()),
                environment,
                stopwatch,
                turn,
                timeline,
                new Offloader(scheduler, disk.snapshotWorker()));
        this.streams = new Streams(handler, view, timeline, stopwatch, scheduler, clock, timing);
        this.front = new LocalFront(handler, timeline, state, stopwatch, scheduler, clock, this::standing);
        this.announcer = new Announcer(raft, view, settings.charter().joining(), timing);
        this.memberNews = new MemberNews(raft, settings.charter());
        this.exits = new Exits(raft.self().getNodeId(), scheduler, disk, timing);
        snapshots.recover();
    }

    public List<Endpoint<?, ?>> endpoints() {
        var endpoints = new ArrayList<Endpoint<?, ?>>(streams.endpoints());
        endpoints.add(new Endpoint<>(
                PeerGrpc.getSendMethod(), Set.of(Principal.Role.CONTROLLER), (link, caller) -> peers.accept(link)));
        return endpoints;
    }

    /**
     * Starts to run.
     *
     * @param onCurrent told whenever the node may have got in or out of touch with a leader
     * @param onRemoved called once the node is out of the quorum, and should be closed
     */
    public void start(Consumer<Boolean> onCurrent, Runnable onRemoved) {
        this.onRemoved = onRemoved;
        this.onCurrent = onCurrent;
        clock.start(this::tick);
        tick();
    }

    /** Prepares to stop: passes on the leadership, if this node has it and another voter can take it. */
    public void handOver(Runnable done) {
        long nowMs = clock.nowMs();
        Optional<Replica> successor =
                raft.successors(nowMs).filter(presence::isConnected).findFirst();
        if (successor.isEmpty()) {
            done.run();
            return;
        }
        raft.transferTo(successor.get(), nowMs);
        onHandedOver = done;
        handOverByMs = nowMs + timing.patienceMs();
        turn.request();
    }

    public LocalFront front() {
        return front;
    }

    private Standing standing() {
        Founding founding = raft.founding();
        Replica leader = raft.leader();
        return new Standing(
                founding == null ? History.getDefaultInstance() : founding.getHistory(),
                raft.self().getNodeId(),
                raft.term(),
                leader == null ? -1 : leader.getNodeId(),
                leader == null ? "" : view.kafkaAddressOf(leader),
                handler.isInOffice(),
                state.image());
    }

    public void observe(Observer observer) {
        stopwatch.setObserver(observer);
    }

    public Vitals vitals() {
        return new Vitals(
                view.quorum(),
                view.role(),
                view.isCurrent(),
                state.image(),
                handler.brokerLags(),
                handler.queuedWrites(),
                handler.queuedReads(),
                raft.log().backlogBytes(),
                streams.openCount(),
                !view.compareDigests().isConsistent());
    }

    /** Calls back with why this node should not be sent work, or with null once it has served a linearizable read as a voter. */
    public void checkReady(Consumer<@Nullable String> then) {
        if (!view.isCurrent()) {
            then.accept(view.whyNotCurrent());
        } else if (view.role() == QuorumStatus.Member.Role.LEARNER) {
            then.accept("Controller %d is a learner, and not yet a voter."
                    .formatted(raft.self().getNodeId()));
        } else {
            handler.afterReadBarrier(
                    clock.nowMs(), failure -> then.accept(failure == null ? null : failure.getMessage()));
        }
    }

    /** For checkers to read, on the node's thread. */
    public Raft raft() {
        return raft;
    }

    /** For checkers to read, on the node's thread. */
    public CommittedState state() {
        return state;
    }

    private void tick() {
        long nowMs = clock.nowMs();
        raft.tick(nowMs);
        if (nowMs >= choresAtMs) {
            choresAtMs = nowMs + timing.heartbeatMs();
            doChores(nowMs);
        }
        turn.request();
    }

    private void doChores(long nowMs) {
        peers.tick(nowMs);
        snapshots.tick(nowMs);
        timeline.tick(nowMs);
        handler.expire(nowMs);
        streams.tick(nowMs);
        memberNews.tick(nowMs);
        if (exits.isTaken()) {
            return;
        }
        String divergence = auditor.tick(nowMs);
        if (divergence != null) {
            exits.haltAsFaulty(divergence);
        } else if (raft.isRemoved()) {
            exits.leaveQuorum(onRemoved);
        }
    }

    private void turn() {
        long nowMs = clock.nowMs();

        handler.dispatch(nowMs);
        Effects effects = raft.flush(nowMs);
        if (!effects.write().isEmpty()) {
            stopwatch.syncStarted();
            scheduler.offload(disk.logWriter(), () -> disk.store().write(effects.write()), this::written);
        }
        effects.messages().forEach(peers::send);
        state.advance();
        handler.release(effects.grants(), nowMs);
        publish(nowMs);
        if (state.canAdvance() || handler.canDispatch()) {
            turn.requestAfterYielding();
        }
    }

    private void written() {
        stopwatch.syncEnded();
        raft.written();
        turn.request();
    }

    private void publish(long nowMs) {
        if (streamedVersion != timeline.version()) {
            streamedVersion = timeline.version();
            streams.logAdvanced();
        }
        if (announcer.noticeChange(nowMs)) {
            streams.statusChanged();
            onCurrent.accept(view.isCurrent());
        }
        front.publish();
        if (onHandedOver != null && (nowMs >= handOverByMs || (raft.leader() != null && !raft.isLeader()))) {
            // After the streams' turns, so that clients learn where to go.
            scheduler.execute(onHandedOver);
            onHandedOver = null;
        }
    }
}
