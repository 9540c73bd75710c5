package io.quorate.server.core.streams;

import io.quorate.controller.Controller;
import io.quorate.proto.FailureStatus;
import io.quorate.proto.api.AdminGrpc;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.peer.PeerGrpc;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.calls.Caller;
import io.quorate.server.core.calls.NodeView;
import io.quorate.server.core.calls.RequestHandler;
import io.quorate.server.core.observe.Stopwatch;
import io.quorate.server.core.state.Timeline;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Link;
import io.quorate.transport.Pacer;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Ticker;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The open streams of one node. */
public final class Streams {
    private static final int MAX_STREAMS = 16_384;
    private static final long TEND_EVERY_MS = 200;

    private final RequestHandler handler;
    private final NodeView view;
    private final Timeline timeline;
    private final Stopwatch stopwatch;
    private final Scheduler scheduler;
    private final Ticker clock;
    private final Pacer pacer;
    private final Set<ClientStream<?, ?>> open = new LinkedHashSet<>();
    private final Set<ClientStream<?, ?>> following = new LinkedHashSet<>();
    private final PlainCalls plainCalls = new PlainCalls();
    private final long maxOutOfTouchMs;
    private long tendAtMs;
    private long lastStreamId = Controller.NO_STREAM;

    public Streams(
            RequestHandler handler,
            NodeView view,
            Timeline timeline,
            Stopwatch stopwatch,
            Scheduler scheduler,
            Ticker clock,
            Timing timing) {
        this.stopwatch = stopwatch;
        this.maxOutOfTouchMs = timing.callWaitMs();
        this.handler = handler;
        this.view = view;
        this.timeline = timeline;
        this.scheduler = scheduler;
        this.clock = clock;
        this.pacer = new Pacer(scheduler);
    }

    public List<Endpoint<?, ?>> endpoints() {
        return List.of(
                new Endpoint<>(
                        QuorumGrpc.getPipelineMethod(),
                        Endpoint.EVERY_ROLE,
                        (link, caller) -> add(new CallStream(link, caller, this, ++lastStreamId, false))),
                new Endpoint<>(
                        PeerGrpc.getForwardMethod(),
                        Set.of(Principal.Role.CONTROLLER),
                        (link, caller) -> add(new CallStream(link, caller, this, ++lastStreamId, true))),
                new Endpoint<>(
                        QuorumGrpc.getFollowMethod(),
                        Set.of(Principal.Role.BROKER),
                        (link, caller) -> add(new LogStream(link, this))),
                new Endpoint<>(
                        QuorumGrpc.getWatchMethod(),
                        Endpoint.EVERY_ROLE,
                        (link, caller) -> add(new WatchStream(link, caller, this, maxOutOfTouchMs))),
                new Endpoint<>(
                        AdminGrpc.getCreateTopicsMethod(),
                        Endpoint.EVERY_ROLE,
                        (link, caller) -> new CreateTopicsCall(link, caller, this)),
                SingleCall.endpoint(AdminGrpc.getWriteMethod(), this, Request.Builder::setWrite, Reply::getResult),
                SingleCall.endpoint(AdminGrpc.getReadMethod(), this, Request.Builder::setRead, Reply::getAnswer),
                SingleCall.endpoint(AdminGrpc.getReadInPartsMethod(), this, Request.Builder::setRead, Reply::getAnswer),
                SingleCall.endpoint(
                        AdminGrpc.getAwaitBrokersMethod(), this, Request.Builder::setAwaitBrokers, Reply::getResult),
                SingleCall.endpoint(
                        AdminGrpc.getTransferLeadershipMethod(), this, Request.Builder::setTransfer, Reply::getResult),
                SingleCall.endpoint(
                        AdminGrpc.getChangeQuorumMethod(), this, Request.Builder::setChangeQuorum, Reply::getResult),
                SingleCall.endpoint(
                        AdminGrpc.getVerifyQuorumMethod(), this, Request.Builder::setVerifyQuorum, Reply::getResult));
    }

    public int openCount() {
        return open.size();
    }

    public void tick(long nowMs) {
        if (nowMs >= tendAtMs) {
            tendAtMs = nowMs + TEND_EVERY_MS;
            List.copyOf(open).forEach(stream -> stream.tick(nowMs));
            plainCalls.tick(nowMs);
        }
    }

    public void statusChanged() {
        open.forEach(ClientStream::sendStatus);
    }

    public void logAdvanced() {
        following.forEach(ClientStream::wakeBulk);
    }

    private <Q, R> Link.Listener<Q> add(ClientStream<Q, R> stream) {
        open.add(stream);
        if (!(stream instanceof CallStream)) {
            following.add(stream);
        }
        if (open.size() > MAX_STREAMS) {
            stream.close(
                    FailureStatus.of(Reason.BUSY, "This controller serves at most %d streams.".formatted(MAX_STREAMS)));
        }
        stream.sendStatus();
        return stream;
    }

    void remove(ClientStream<?, ?> stream) {
        open.remove(stream);
        following.remove(stream);
        if (stream instanceof Caller caller) {
            handler.callerGone(caller, clock.nowMs());
        }
    }

    RequestHandler handler() {
        return handler;
    }

    NodeView view() {
        return view;
    }

    Scheduler scheduler() {
        return scheduler;
    }

    Timeline timeline() {
        return timeline;
    }

    PlainCalls plainCalls() {
        return plainCalls;
    }

    Stopwatch stopwatch() {
        return stopwatch;
    }

    Pacer pacer() {
        return pacer;
    }

    Ticker clock() {
        return clock;
    }
}
