package io.quorate.client.core;

import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Watch;
import io.quorate.proto.api.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Makes calls on a quorum: writes go to the leader if it can be reached, and reads to a follower. Each callback gets one
 * {@link Reply}: a result, a whole answer, or a failure. The owner calls {@link #tick} on every tick of the clock.
 */
public final class Calls {
    private final ClientContext context;
    private final Preference readPreference;
    private final List<WatchFeed> watches = new ArrayList<>();
    private final Lane writes;
    private final Lane reads;

    public Calls(ClientContext context, boolean readOnlyFromNamed) {
        this.writes = new Lane(context, Preference.LEADER);
        this.context = context;
        this.readPreference = readOnlyFromNamed ? Preference.NAMED : Preference.FOLLOWER;
        this.reads = new Lane(context, readPreference);
    }

    public void submit(Request request, Consumer<Reply> onOutcome) {
        (request.hasRead() ? reads : writes).submit(request, needsId(request.getWrite()), onOutcome);
    }

    /** A repeat of a registration or a heartbeat is harmless, and gets as good an answer. */
    private static boolean needsId(Write write) {
        return switch (write.getChangeCase()) {
            case CHANGE_NOT_SET, REGISTER_BROKER, HEARTBEAT -> false;
            default -> !write.getDryRun();
        };
    }

    /** Changes whenever the stream that carries writes breaks or moves. */
    public long writeStreamVersion() {
        return writes.streamVersion();
    }

    /** An offset that the leader wants brokers to report as soon as they have applied it, or 0. */
    public long awaitedOffset() {
        return writes.awaitedOffset();
    }

    /** Calls back whenever {@link #awaitedOffset} may have changed. */
    public void onWriteStatus(Runnable listener) {
        writes.onStatus(listener);
    }

    public WatchFeed watch(Watch watch, WatchFeed.Sink sink) {
        var feed = new WatchFeed(context, readPreference, watch, sink);
        watches.add(feed);
        return feed;
    }

    public void tick() {
        writes.tick();
        reads.tick();
        // By position, as a watch that fails may have its sink open another.
        for (int i = watches.size() - 1; i >= 0; i--) {
            if (watches.get(i).isClosed()) {
                watches.remove(i);
            } else {
                watches.get(i).tick();
            }
        }
    }

    /** Fails every call that is still waiting. */
    public void close() {
        writes.close();
        reads.close();
        List.copyOf(watches).forEach(watch -> watch.fail(Reason.QUORUM_UNAVAILABLE, "The client was closed."));
    }
}
