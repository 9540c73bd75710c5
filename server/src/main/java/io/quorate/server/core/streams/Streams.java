package io.quorate.server.core.streams;

import io.grpc.Status;
import io.quorate.controller.Controller;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.peer.PeerGrpc;
import io.quorate.server.core.calls.Caller;
import io.quorate.server.core.calls.NodeView;
import io.quorate.server.core.calls.RequestHandler;
import io.quorate.server.core.state.LogCursor;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Link;
import io.quorate.transport.Pacer;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Ticker;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;

/** The open streams of one node. */
public final class Streams {
    private static final int MAX_STREAMS = 16_384;

    private final RequestHandler handler;
    private final NodeView view;
    private final LongFunction<LogCursor> cursorAfter;
    private final Scheduler scheduler;
    private final Ticker clock;
    private final Pacer pacer;
    private final Set<ClientStream<?, ?>> open = new LinkedHashSet<>();
    private final Set<ClientStream<?, ?>> following = new LinkedHashSet<>();
    private long lastStreamId = Controller.NO_STREAM;

    public Streams(
            RequestHandler handler,
            NodeView view,
            LongFunction<LogCursor> cursorAfter,
            Scheduler scheduler,
            Ticker clock) {
        this.handler = handler;
        this.view = view;
        this.cursorAfter = cursorAfter;
        this.scheduler = scheduler;
        this.clock = clock;
        this.pacer = new Pacer(scheduler);
    }

    public List<Endpoint<?, ?>> endpoints() {
        return List.of(
                new Endpoint<>(
                        QuorumGrpc.getPipelineMethod(), link -> add(new CallStream(link, this, ++lastStreamId, false))),
                new Endpoint<>(
                        PeerGrpc.getForwardMethod(), link -> add(new CallStream(link, this, ++lastStreamId, true))),
                new Endpoint<>(QuorumGrpc.getFollowMethod(), link -> add(new LogStream(link, this, cursorAfter))));
    }

    public void statusChanged() {
        open.forEach(ClientStream::sendStatus);
    }

    public void logAdvanced() {
        following.forEach(ClientStream::wakeBulk);
    }

    private <Q, R> Link.Listener<Q> add(ClientStream<Q, R> stream) {
        open.add(stream);
        if (stream instanceof LogStream) {
            following.add(stream);
        }
        if (open.size() > MAX_STREAMS) {
            stream.close(Status.RESOURCE_EXHAUSTED.withDescription(
                    "This controller serves at most %d streams.".formatted(MAX_STREAMS)));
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

    Pacer pacer() {
        return pacer;
    }

    Ticker clock() {
        return clock;
    }
}
