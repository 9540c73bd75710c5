package io.quorate.server.core.streams;

import com.google.protobuf.MessageLite;
import io.grpc.Status;
import io.quorate.controller.Controller;
import io.quorate.proto.FailureStatus;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.server.core.calls.Caller;
import io.quorate.transport.Link;
import io.quorate.transport.Pacer;

/** The plain front: one gRPC call with one request, and none of the batching front's statuses. */
abstract class PlainCall<Q extends MessageLite, R> implements Link.Listener<Q>, Caller, Pacer.Sender {
    final Link<R> link;
    private final Principal principal;
    private final Streams streams;
    private final StallWatch stall;
    private boolean started;
    private boolean gone;

    PlainCall(Link<R> link, Principal principal, Streams streams) {
        this.principal = principal;
        this.link = link;
        this.streams = streams;
        this.stall = new StallWatch(streams.clock().nowMs());
    }

    abstract void start(Q request);

    final void submit(Request.Builder request) {
        // A stub's own retries do not say that they are retries, so every attempt is taken for one.
        if (request.getWrite().hasId()) {
            request.getWriteBuilder().getIdBuilder().setRetry(true);
        }
        streams.handler().handle(this, request.build(), streams.clock().nowMs());
    }

    final void count(Reply reply) {
        streams.stopwatch().replied(reply);
    }

    final void wake() {
        streams.pacer().wake(this);
    }

    final void close(Status status) {
        link.close(status);
        onClosed(status);
    }

    final void tick(long nowMs) {
        if (stall.stalledForMs(link.writable(), nowMs) > StallWatch.MAX_STALL_MS) {
            close(StallWatch.cutOff());
        }
    }

    @Override
    public final void onMessage(Q request) {
        if (started) {
            return;
        }
        started = true;
        if (streams.plainCalls().admit(this, request.getSerializedSize())) {
            start(request);
        } else {
            close(FailureStatus.of(Reason.BUSY, "This controller has too many calls under way. Retry shortly."));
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
        stall.sawReading(streams.clock().nowMs());
        wake();
    }

    @Override
    public final void onClosed(Status reason) {
        gone = true;
        streams.plainCalls().remove(this);
    }

    @Override
    public final boolean isForwarder() {
        return false;
    }

    @Override
    public final Principal principalOf(Request request) {
        return principal;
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
