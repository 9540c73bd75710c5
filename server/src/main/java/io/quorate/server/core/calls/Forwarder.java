package io.quorate.server.core.calls;

import static com.google.common.base.Verify.verifyNotNull;

import io.grpc.Status;
import io.quorate.proto.RequestBatcher;
import io.quorate.proto.RequestKinds;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Requests;
import io.quorate.proto.peer.PeerGrpc;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.state.Timing;
import io.quorate.transport.Address;
import io.quorate.transport.Dialer;
import io.quorate.transport.Link;
import io.quorate.transport.Turn;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes calls to the leader and relays its replies. Each is sent once: retries are the caller's. */
final class Forwarder implements Link.Listener<Replies> {
    private final Dialer dialer;
    private final Roster roster;
    private final Timing timing;
    private final CallLimits limits;
    private final Turn turn;
    private final Map<Long, Call> inFlight = new LinkedHashMap<>();

    private @Nullable Link<Requests> link;
    private final RequestBatcher batcher = new RequestBatcher();
    private Replica dialled = Replica.getDefaultInstance();
    private History history = History.getDefaultInstance();
    private boolean greeted;
    private boolean heard;
    private long quietSinceMs;
    private long dialAtMs;
    private long nextCallId;

    Forwarder(Dialer dialer, Roster roster, Timing timing, CallLimits limits, Turn turn) {
        this.dialer = dialer;
        this.roster = roster;
        this.timing = timing;
        this.limits = limits;
        this.turn = turn;
    }

    /** Gives up on a leader that has been replaced, or on a link that has gone quiet. */
    void check(@Nullable Replica leader, long nowMs) {
        if (heard || (greeted && inFlight.isEmpty())) {
            heard = false;
            quietSinceMs = nowMs;
        }
        if (link != null && (!dialled.equals(leader) || nowMs - quietSinceMs > 2 * timing.patienceMs())) {
            drop();
        }
    }

    /** Takes the call if the link to the leader is open and has room, and otherwise sees to it that it opens. */
    boolean offer(Call call, Replica leader, History ours, long nowMs) {
        if (link == null && nowMs >= dialAtMs) {
            dialled = leader;
            history = ours;
            quietSinceMs = nowMs;
            dialAtMs = nowMs + timing.heartbeatMs();
            link = dialer.dial(Address.parse(roster.addressOf(leader)), PeerGrpc.getForwardMethod(), this);
        }
        if (link == null || !greeted || !link.writable() || inFlight.size() >= limits.calls()) {
            return false;
        }
        inFlight.put(++nextCallId, call);
        Request.Builder request =
                call.request().toBuilder().setCallId(nextCallId).clearForwardedFor();
        Principal principal = call.principal();
        batcher.add(
                (principal.getRole() == Principal.Role.UNCHECKED ? request : request.setForwardedFor(principal))
                        .build(),
                link::send);
        return true;
    }

    void flush() {
        if (link != null) {
            batcher.flush(link::send);
        }
    }

    @Override
    public void onMessage(Replies replies) {
        if (!greeted && !replies.getStatus().getHistory().equals(history)) {
            drop();
            return;
        }
        greeted = true;
        heard = true;
        for (Reply reply : replies.getRepliesList()) {
            Call call = inFlight.remove(reply.getCallId());
            if (call != null) {
                call.reply(reply.toBuilder());
            }
        }
        turn.request();
    }

    @Override
    public void onWritable() {
        turn.request();
    }

    @Override
    public void onClosed(Status reason) {
        drop();
    }

    private void drop() {
        verifyNotNull(link).close(Status.CANCELLED);
        link = null;
        greeted = false;
        for (Call call : inFlight.values()) {
            Reason reason = RequestKinds.mayChange(call.request()) ? Reason.OUTCOME_UNKNOWN : Reason.QUORUM_UNAVAILABLE;
            call.fail(
                    reason,
                    "Contact with the leader, controller %d, was lost before it answered."
                            .formatted(dialled.getNodeId()));
        }
        inFlight.clear();
    }
}
