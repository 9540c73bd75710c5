package io.quorate.server.core.streams;

import io.grpc.Status;
import io.quorate.controller.Controller;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Request;
import io.quorate.server.core.calls.Caller;
import io.quorate.transport.Link;
import io.quorate.transport.Pacer;

/** The plain front: one gRPC call with one request, and none of the batching front's statuses. */
abstract class PlainCall<Q, R> implements Link.Listener<Q>, Caller, Pacer.Sender {
    final Link<R> link;
    private final Streams streams;
    private boolean started;
    private boolean gone;

    PlainCall(Link<R> link, Streams streams) {
        this.link = link;
        this.streams = streams;
    }

    abstract void start(Q request);

    final void submit(Request.Builder request) {
        // A stub's own retries do not say that they are retries, so every attempt is taken for one.
        if (request.getWrite().hasId()) {
            request.getWriteBuilder().getIdBuilder().setRetry(true);
        }
        streams.handler().handle(this, request.build(), streams.clock().nowMs());
    }

    final void wake() {
        streams.pacer().wake(this);
    }

    final void close(Status status) {
        gone = true;
        link.close(status);
    }

    @Override
    public final void onMessage(Q request) {
        if (!started) {
            started = true;
            start(request);
        }
    }

    @Override
    public final void onLastMessage() {
        if (!started) {
            close(FailureStatus.of(Reason.INVALID_REQUEST, "The call has no request. Send one."));
        }
    }

    @Override
    public final void onWritable() {
        wake();
    }

    @Override
    public final void onClosed(Status reason) {
        gone = true;
    }

    @Override
    public final boolean isForwarder() {
        return false;
    }

    @Override
    public final long streamId() {
        return Controller.NO_STREAM;
    }

    @Override
    public final boolean isGone() {
        return gone;
    }
}
