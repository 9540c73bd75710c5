package io.quorate.server.core.streams;

import io.grpc.Status;
import io.quorate.proto.api.NodeStatus;
import io.quorate.server.core.calls.NodeView;
import io.quorate.transport.Link;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Turn;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the two kinds of stream share: the node speaks first with its status, and sends only as the caller reads. */
abstract class ClientStream<Q, R> implements Link.Listener<Q> {
    private final Link<R> link;
    private final NodeView view;
    private final Consumer<ClientStream<Q, R>> onGone;
    private final Turn turn;
    private boolean owesStatus = true;
    private boolean gone;

    ClientStream(Link<R> link, NodeView view, Scheduler scheduler, Consumer<ClientStream<Q, R>> onGone) {
        this.link = link;
        this.view = view;
        this.onGone = onGone;
        this.turn = new Turn(scheduler, this::flush);
    }

    /** The next message, which carries the status if one is given, or null if there is nothing to send. */
    abstract @Nullable R nextMessage(@Nullable NodeStatus status);

    final void sendStatus() {
        owesStatus = true;
        wake();
    }

    final void wake() {
        turn.request();
    }

    public final boolean isGone() {
        return gone;
    }

    final void close(Status reason) {
        link.close(reason);
        onClosed(reason);
    }

    @Override
    public final void onWritable() {
        wake();
    }

    @Override
    public final void onClosed(Status reason) {
        gone = true;
        onGone.accept(this);
    }

    private void flush() {
        while (!gone && link.writable()) {
            R message = nextMessage(owesStatus ? view.status() : null);
            owesStatus = false;
            if (message == null) {
                return;
            }
            link.send(message);
        }
    }
}
