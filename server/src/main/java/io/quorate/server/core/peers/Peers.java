package io.quorate.server.core.peers;

import io.grpc.Status;
import io.quorate.proto.peer.Nothing;
import io.quorate.proto.peer.PeerFrame;
import io.quorate.proto.peer.PeerGrpc;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.Raft;
import io.quorate.raft.membership.Rejection;
import io.quorate.raft.state.Timing;
import io.quorate.transport.Address;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.Dialer;
import io.quorate.transport.Link;
import io.quorate.transport.Ticker;
import io.quorate.transport.Turn;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The links to the other controllers. Each node dials every other, and a link carries messages one way. */
public final class Peers {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);

    // How a rejection travels: by whether the node that rejects belongs to a founded cluster.
    private static final Status REJECTED_BY_MEMBER = Status.FAILED_PRECONDITION;
    private static final Status REJECTED_BY_FOUNDER = Status.ABORTED;

    private static final int MAX_HEARTBEATS_BETWEEN_DIALS = 8;

    private final Raft raft;
    private final Dialer dialer;
    private final Timing timing;
    private final Ticker clock;
    private final Turn turn;
    private final String version;
    private final Map<Integer, Peer> peers = new TreeMap<>();

    public Peers(
            Raft raft,
            Map<Integer, Address> addresses,
            String version,
            Dialer dialer,
            Timing timing,
            Ticker clock,
            Turn turn) {
        this.raft = raft;
        this.dialer = dialer;
        this.timing = timing;
        this.clock = clock;
        this.turn = turn;
        this.version = version;
        addresses.forEach((nodeId, address) -> peers.put(nodeId, new Peer(nodeId, address)));
        peers.remove(raft.self().getNodeId());
    }

    /** Sends the message or, if its link is down or full, drops it. */
    public void send(PeerMessage message) {
        Peer peer = peers.get(message.getTo().getNodeId());
        if (peer != null && peer.link != null && peer.link.writable()) {
            peer.link.send(PeerFrame.newBuilder().setMessage(message).build());
        }
    }

    public void tick(long nowMs) {
        peers.values().forEach(peer -> peer.tend(nowMs));
    }

    /** Whether that controller has a link open to this one. */
    public boolean isConnected(int nodeId) {
        Peer peer = peers.get(nodeId);
        return peer == null || peer.inboundLinks > 0;
    }

    /** That controller's software version, or empty if it has not been heard from. */
    public String versionOf(int nodeId) {
        Peer peer = peers.get(nodeId);
        return peer == null ? version : peer.version;
    }

    public Link.Listener<PeerFrame> accept(Link<Nothing> link) {
        return new Inbound(link);
    }

    private void linkBroke(Peer peer) {
        raft.linkBroke(peer.nodeId, clock.nowMs());
        turn.request();
    }

    private final class Peer implements Link.Listener<Nothing> {
        final int nodeId;
        final Address address;

        @Nullable
        Link<PeerFrame> link;

        String version = "";
        int inboundLinks;
        private int failures;
        private long dialAtMs;
        private long heardAtMs;
        private long pingAtMs;
        private String lastRejection = "";

        Peer(int nodeId, Address address) {
            this.nodeId = nodeId;
            this.address = address;
        }

        void tend(long nowMs) {
            if (link != null && nowMs - heardAtMs > 2 * timing.patienceMs()) {
                // TCP takes far longer to give up on a connection, and retries a lost one ever more slowly.
                link.close(Status.CANCELLED);
                link = null;
            }
            if (link == null && nowMs >= dialAtMs) {
                heardAtMs = nowMs;
                pingAtMs = nowMs;
                link = dialer.dial(address, PeerGrpc.getSendMethod(), this);
            }
            if (link != null && nowMs >= pingAtMs) {
                pingAtMs = nowMs + timing.electionMs();
                link.send(PeerFrame.newBuilder().setVersion(Peers.this.version).build());
            }
        }

        /** It is up again, so there is no need to wait. */
        void heard() {
            if (link == null && lastRejection.isEmpty()) {
                dialAtMs = 0;
                tend(clock.nowMs());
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
            failures = Math.min(failures + 1, MAX_HEARTBEATS_BETWEEN_DIALS);
            dialAtMs = clock.nowMs() + failures * timing.heartbeatMs();
            if (reason.getCode() == REJECTED_BY_MEMBER.getCode() || reason.getCode() == REJECTED_BY_FOUNDER.getCode()) {
                rejected(reason);
            } else {
                lastRejection = "";
            }
            linkBroke(this);
        }

        private void rejected(Status reason) {
            String problem =
                    "The controller at %s turns this node away: %s. Check --id, --voters, --cluster-id and --data-dir."
                            .formatted(address, reason.getDescription());
            if (raft.founding() == null && reason.getCode() == REJECTED_BY_MEMBER.getCode()) {
                throw new ConfigurationException(problem);
            }
            if (!problem.equals(lastRejection)) {
                LOG.error("{}", problem);
            }
            lastRejection = problem;
            dialAtMs = clock.nowMs() + timing.electionMs();
        }
    }

    private final class Inbound implements Link.Listener<PeerFrame> {
        private final Link<Nothing> link;
        private String version = "";
        private @Nullable Peer sender;
        private long acknowledgeAtMs;

        Inbound(Link<Nothing> link) {
            this.link = link;
        }

        @Override
        public void onMessage(PeerFrame frame) {
            long nowMs = clock.nowMs();
            if (nowMs >= acknowledgeAtMs) {
                acknowledgeAtMs = nowMs + timing.electionMs() / 2;
                link.send(Nothing.getDefaultInstance());
            }
            if (!frame.hasMessage()) {
                version = frame.getVersion();
                return;
            }
            Rejection rejection = raft.receive(frame.getMessage(), nowMs);
            if (rejection != null) {
                Status status = (rejection.byMember() ? REJECTED_BY_MEMBER : REJECTED_BY_FOUNDER)
                        .withDescription(rejection.reason());
                link.close(status);
                onClosed(status);
                return;
            }
            if (sender == null) {
                identify(frame.getMessage().getFrom().getNodeId());
            }
            turn.request();
        }

        private void identify(int nodeId) {
            sender = peers.get(nodeId);
            if (sender != null) {
                sender.version = version;
                sender.inboundLinks++;
                sender.heard();
            }
        }

        @Override
        public void onClosed(Status reason) {
            // An old link may be found dead long after a new one has taken its place.
            if (sender != null && --sender.inboundLinks == 0) {
                linkBroke(sender);
            }
        }
    }
}
