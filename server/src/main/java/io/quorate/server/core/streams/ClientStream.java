package io.quorate.server.core.streams;

import io.grpc.Status;
import io.quorate.proto.api.NodeStatus;
import io.quorate.transport.Link;
import io.quorate.transport.Pacer;
import io.quorate.transport.Turn;
import org.jspecify.annotations.Nullable;

/** What every kind of stream shares: the node speaks first with its status, and sends only as the caller reads. */
abstract class ClientStream<Q, R> implements Link.Listener<Q>, Pacer.Sender {
    static final int MESSAGE_BYTES = 256 << 10;

    private final Link<R> link;
    private final Streams streams;
    private final Turn turn;
    private final StallWatch stall;
    private boolean owesStatus = true;
    private boolean gone;

    ClientStream(Link<R> link, Streams streams) {
        this.link = link;
        this.streams = streams;
        this.stall = new StallWatch(streams.clock().nowMs());
        this.turn = new Turn(streams.scheduler(), this::flush);
    }

    /** The next message that is quick to make, with the status if one is given, or null. */
    abstract @Nullable R nextPrompt(@Nullable NodeStatus status);

    /** The next message that may take a while to make, or null. It waits its turn among all streams'. */
    abstract @Nullable R nextBulk();

    /** How the stream is to end, once it has sent its last, or null. */
    @Nullable
    Status outcome() {
        return null;
    }

    final void sendStatus() {
        owesStatus = true;
        wakePrompt();
    }

    final void wakePrompt() {
        turn.request();
    }

    final void wakeBulk() {
        streams.pacer().wake(this);
    }

    /** Whether it is part-way through an image, which it keeps in memory however old that gets. */
    abstract boolean holdsImage();

    /** Called a few times a second, with how long the caller has not been reading. */
    void tend(long stalledForMs, long nowMs) {}

    final void tick(long nowMs) {
        long stalledForMs = stall.stalledForMs(link.writable(), nowMs);
        if (stalledForMs > StallWatch.MAX_STALL_MS && holdsImage()) {
            close(StallWatch.cutOff());
        } else {
            tend(stalledForMs, nowMs);
        }
    }

    final void pauseReading(boolean paused) {
        link.pauseReading(paused);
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
        wakePrompt();
        wakeBulk();
    }

    @Override
    public final void onClosed(Status reason) {
        gone = true;
        streams.remove(this);
    }

    @Override
    public final boolean sendOne() {
        return link.writable() && send(nextBulk());
    }

    private void flush() {
        for (boolean sent = true; sent && link.writable(); owesStatus = false) {
            sent = send(nextPrompt(owesStatus ? streams.view().status() : null));
        }
    }

    private boolean send(@Nullable R message) {
        if (message != null) {
            link.send(message);
            stall.sawReading(streams.clock().nowMs());
        }
        Status outcome = outcome();
        if (outcome != null) {
            close(outcome);
        }
        return message != null;
    }
}
