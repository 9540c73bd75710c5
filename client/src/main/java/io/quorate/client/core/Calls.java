package io.quorate.client.core;

import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import java.util.function.Consumer;

/**
 * Makes calls on a quorum: writes go to the leader if it can be reached, and reads to a follower. Each callback gets one
 * {@link Reply}: a result, a whole answer, or a failure. The owner calls {@link #tick} on every tick of the clock.
 */
public final class Calls {
    private final Lane writes;
    private final Lane reads;

    public Calls(ClientContext context, boolean readOnlyFromNamed) {
        this.writes = new Lane(context, Preference.LEADER);
        this.reads = new Lane(context, readOnlyFromNamed ? Preference.NAMED : Preference.FOLLOWER);
    }

    public void submit(Request request, Consumer<Reply> onOutcome) {
        (request.hasRead() ? reads : writes).submit(request, needsId(request.getWrite()), onOutcome);
    }

    /** A repeat of a registration or a heartbeat is harmless, and gets as good an answer. */
    private static boolean needsId(Write write) {
        return switch (write.getChangeCase()) {
            case CHANGE_NOT_SET, REGISTER_BROKER, HEARTBEAT -> false;
            default -> true;
        };
    }

    /** Changes whenever the stream that carries writes breaks or moves. */
    public long writeStreamVersion() {
        return writes.streamVersion();
    }

    public void tick() {
        writes.tick();
        reads.tick();
    }

    /** Fails every call that is still waiting. */
    public void close() {
        writes.close();
        reads.close();
    }
}
