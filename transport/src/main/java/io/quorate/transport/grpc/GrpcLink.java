package io.quorate.transport.grpc;

import com.google.protobuf.MessageLite;
import io.grpc.Status;
import io.quorate.transport.Link;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What both ends of a gRPC call share: messages are asked for one at a time, and a closed link hears nothing. */
abstract class GrpcLink<S, R> implements Link<S> {
    private final EventLoop loop;
    private final Backlog backlog;
    private Link.@Nullable Listener<R> listener;
    private boolean messageRequested;
    private boolean paused;
    private boolean closed;

    GrpcLink(EventLoop loop, Backlog backlog) {
        this.loop = loop;
        this.backlog = backlog;
    }

    abstract void sendOnCall(S message);

    abstract boolean isCallReady();

    /** Asks the call for one message, and returns false if this end does not want one now. */
    abstract boolean requestFromCall();

    abstract void closeCall(Status reason);

    @Override
    public final void send(S message) {
        if (!closed) {
            noteIfReady();
            backlog.sent(((MessageLite) message).getSerializedSize());
            sendOnCall(message);
        }
    }

    @Override
    public final boolean writable() {
        noteIfReady();
        return !closed && backlog.hasRoom();
    }

    private void noteIfReady() {
        if (isCallReady()) {
            backlog.cleared();
        }
    }

    @Override
    public final void pauseReading(boolean paused) {
        this.paused = paused;
        requestMessage();
    }

    @Override
    public final void close(Status reason) {
        if (!closed) {
            closed = true;
            closeCall(reason);
        }
    }

    final void listen(Link.Listener<R> listener) {
        this.listener = listener;
        requestMessage();
    }

    final void received(R message) {
        messageRequested = false;
        tell(to -> to.onMessage(message));
        requestMessage();
    }

    final void becameReady() {
        tell(Link.Listener::onWritable);
        requestMessage();
    }

    final void ended(Status reason) {
        tell(to -> {
            closed = true;
            to.onClosed(reason);
        });
    }

    final void tell(Consumer<Link.Listener<R>> event) {
        Link.Listener<R> to = listener;
        if (!closed && to != null) {
            loop.run(() -> event.accept(to));
        }
    }

    private void requestMessage() {
        if (!messageRequested && !paused && !closed) {
            messageRequested = requestFromCall();
        }
    }
}
