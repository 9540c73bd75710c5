package io.quorate.transport.grpc;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Link;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The serving end of a gRPC call. It asks for the next message only while its answers are being read. */
final class AcceptedLink<Q, R> extends ServerCall.Listener<Q> implements Link<R> {
    private static final int WRITABLE_BELOW_BYTES = 256 << 10;

    private final EventLoop loop;
    private final ServerCall<Q, R> call;
    private Link.@Nullable Listener<Q> listener;
    private boolean messageRequested;
    private boolean closed;

    private AcceptedLink(EventLoop loop, ServerCall<Q, R> call) {
        this.loop = loop;
        this.call = call;
    }

    static <Q, R> ServerCall.Listener<Q> accept(EventLoop loop, Endpoint<Q, R> endpoint, ServerCall<Q, R> call) {
        var link = new AcceptedLink<>(loop, call);
        call.setOnReadyThreshold(WRITABLE_BELOW_BYTES);
        call.sendHeaders(new Metadata());
        loop.run(() -> link.listener = endpoint.accept().apply(link));
        link.requestMessage();
        return link;
    }

    @Override
    public void send(R message) {
        if (!closed) {
            call.sendMessage(message);
        }
    }

    @Override
    public boolean writable() {
        return !closed && call.isReady();
    }

    @Override
    public void close(Status reason) {
        if (!closed) {
            closed = true;
            call.close(reason, new Metadata());
        }
    }

    @Override
    public void onMessage(Q message) {
        messageRequested = false;
        tell(to -> to.onMessage(message));
        requestMessage();
    }

    @Override
    public void onReady() {
        tell(Link.Listener::onWritable);
        requestMessage();
    }

    @Override
    public void onCancel() {
        tell(to -> {
            closed = true;
            to.onClosed(Status.CANCELLED);
        });
    }

    /** gRPC itself ended the call, over a message that it could not accept. */
    @Override
    public void onComplete() {
        onCancel();
    }

    private void requestMessage() {
        if (!messageRequested && writable()) {
            messageRequested = true;
            call.request(1);
        }
    }

    private void tell(Consumer<Link.Listener<Q>> event) {
        Link.Listener<Q> to = listener;
        if (!closed && to != null) {
            loop.run(() -> event.accept(to));
        }
    }
}
