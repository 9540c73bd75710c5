package io.quorate.server.core.peers;

import io.grpc.Status;
import io.quorate.proto.peer.Greeting;
import io.quorate.proto.peer.Nothing;
import io.quorate.proto.peer.PeerFrame;
import io.quorate.proto.peer.PeerGrpc;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.state.Timing;
import io.quorate.transport.Address;
import io.quorate.transport.Dialer;
import io.quorate.transport.Link;
import io.quorate.transport.Ticker;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The link to one address, dialled again whenever it breaks or goes quiet. */
final class Outbound implements Link.Listener<Nothing> {
    // How a rejection travels: by whether the node that rejects belongs to a founded cluster.
    static final Status REJECTED_BY_MEMBER = Status.FAILED_PRECONDITION;
    static final Status REJECTED_BY_FOUNDER = Status.ABORTED;

    private static final Logger LOG = LoggerFactory.getLogger(Outbound.class);
    private static final int MAX_HEARTBEATS_BETWEEN_DIALS = 8;

    private final Address address;
    private final Dialer dialer;
    private final Timing timing;
    private final Ticker clock;
    private final Supplier<Greeting> greeting;
    private final Consumer<Status> onClosed;

    long wantedAtMs;

    private @Nullable Link<PeerFrame> link;
    private int failures;
    private long dialAtMs;
    private long heardAtMs;
    private long greetAtMs;
    private String lastComplaint = "";

    Outbound(
            Address address,
            Dialer dialer,
            Timing timing,
            Ticker clock,
            Supplier<Greeting> greeting,
            Consumer<Status> onClosed) {
        this.address = address;
        this.dialer = dialer;
        this.timing = timing;
        this.clock = clock;
        this.greeting = greeting;
        this.onClosed = onClosed;
    }

    static String describeRejection(Object address, Status reason) {
        return "The controller at %s turns this node away: %s. Check --id, --voters, --cluster-id and --data-dir."
                .formatted(address, reason.getDescription());
    }

    void send(PeerMessage message) {
        if (link != null && link.writable()) {
            link.send(PeerFrame.newBuilder().setMessage(message).build());
        }
    }

    void greet() {
        if (link != null) {
            greetAtMs = clock.nowMs() + timing.electionMs();
            link.send(PeerFrame.newBuilder().setGreeting(greeting.get()).build());
        }
    }

    void tend(long nowMs) {
        if (nowMs - heardAtMs > 2 * timing.patienceMs()) {
            // TCP takes far longer to give up on a connection, and retries a lost one ever more slowly.
            hangUp();
        }
        if (link == null && nowMs >= dialAtMs) {
            heardAtMs = nowMs;
            greetAtMs = nowMs;
            link = dialer.dial(address, PeerGrpc.getSendMethod(), this);
        }
        if (nowMs >= greetAtMs) {
            greet();
        }
    }

    /** There is no need to wait with the next dial. */
    void peerIsUp() {
        if (link == null && lastComplaint.isEmpty()) {
            dialAtMs = 0;
            tend(clock.nowMs());
        }
    }

    boolean closeIfIdle(long nowMs) {
        boolean idle = nowMs - wantedAtMs > 2 * timing.patienceMs();
        if (idle) {
            hangUp();
        }
        return idle;
    }

    private void hangUp() {
        if (link != null) {
            link.close(Status.CANCELLED);
            link = null;
        }
    }

    @Override
    public void onMessage(Nothing nothing) {
        heardAtMs = clock.nowMs();
        failures = 0;
    }

    @Override
    public void onClosed(Status reason) {
        link = null;
        onClosed.accept(reason);
        failures = Math.min(failures + 1, MAX_HEARTBEATS_BETWEEN_DIALS);
        String complaint = complaintAbout(reason);
        dialAtMs = clock.nowMs() + (complaint.isEmpty() ? failures * timing.heartbeatMs() : timing.electionMs());
        if (!complaint.isEmpty() && !complaint.equals(lastComplaint)) {
            LOG.error("{}", complaint);
        }
        lastComplaint = complaint;
    }

    /** Empty if the link merely broke. */
    private String complaintAbout(Status reason) {
        return switch (reason.getCode()) {
            case FAILED_PRECONDITION, ABORTED -> describeRejection(address, reason);
            case UNAUTHENTICATED, PERMISSION_DENIED ->
                "Cannot talk to the controller at %s: %s".formatted(address, reason.getDescription());
            default -> "";
        };
    }
}
