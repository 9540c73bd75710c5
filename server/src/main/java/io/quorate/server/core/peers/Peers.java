package io.quorate.server.core.peers;

import io.grpc.Status;
import io.quorate.proto.peer.Greeting;
import io.quorate.proto.peer.Nothing;
import io.quorate.proto.peer.PeerFrame;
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
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The links to the other controllers. Each node dials every address that it has a word for, and a link carries messages one way. */
public final class Peers {
    private final Raft raft;
    private final Dialer dialer;
    private final Timing timing;
    private final Ticker clock;
    private final Turn turn;
    private final Map<String, Outbound> outbound = new LinkedHashMap<>();
    private final Presence presence;
    private long warmAtMs;

    public Peers(Raft raft, Presence presence, Dialer dialer, Timing timing, Ticker clock, Turn turn) {
        this.raft = raft;
        this.presence = presence;
        this.dialer = dialer;
        this.timing = timing;
        this.clock = clock;
        this.turn = turn;
    }

    /** Sends the message or, if its link is down or full, drops it. */
    public void send(PeerMessage message) {
        want(message.getToAddress(), clock.nowMs()).send(message);
    }

    private Outbound want(String address, long nowMs) {
        Outbound link = outbound.get(address);
        if (link == null) {
            link = new Outbound(
                    Address.parse(address), dialer, timing, clock, presence::own, reason -> onClosed(address, reason));
            outbound.put(address, link);
            link.tend(nowMs);
        }
        link.wantedAtMs = nowMs;
        return link;
    }

    public void tick(long nowMs) {
        if (nowMs >= warmAtMs) {
            warmAtMs = nowMs + timing.electionMs();
            // Followers have nothing to say to each other until the leader fails, and then no time to connect.
            raft.roster().voters().stream()
                    .map(raft.roster()::addressOf)
                    .filter(address -> !address.equals(presence.own().getAddress()))
                    .forEach(address -> want(address, nowMs));
            outbound.values().removeIf(link -> link.closeIfIdle(nowMs));
            presence.forgetStrangers(raft.roster().voters());
        }
        for (Outbound link : outbound.values()) {
            link.tend(nowMs);
        }
    }

    /** Sends this node's greeting now, as it has changed. */
    public void greetAll() {
        outbound.values().forEach(Outbound::greet);
    }

    public Link.Listener<PeerFrame> accept(Link<Nothing> link) {
        return new Inbound(link);
    }

    private void onClosed(String address, Status reason) {
        if (raft.founding() == null && reason.getCode() == Outbound.REJECTED_BY_MEMBER.getCode()) {
            throw new ConfigurationException(Outbound.describeRejection(address, reason));
        }
        linkBroke(address);
    }

    private void linkBroke(String address) {
        raft.linkBroke(address, clock.nowMs());
        turn.request();
    }

    private final class Inbound implements Link.Listener<PeerFrame> {
        private final Link<Nothing> link;
        private @Nullable Greeting sender;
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
            if (frame.hasGreeting()) {
                onGreeting(frame.getGreeting());
            } else if (sender != null && frame.getMessage().getFromAddress().equals(sender.getAddress())) {
                onRaftMessage(frame.getMessage(), nowMs);
            }
        }

        private void onRaftMessage(PeerMessage message, long nowMs) {
            Rejection rejection = raft.receive(message, nowMs);
            if (rejection == null) {
                turn.request();
            } else {
                close((rejection.byMember() ? Outbound.REJECTED_BY_MEMBER : Outbound.REJECTED_BY_FOUNDER)
                        .withDescription(rejection.reason()));
            }
        }

        private void onGreeting(Greeting greeting) {
            if (sender == null) {
                try {
                    Address.parse(greeting.getAddress());
                } catch (IllegalArgumentException e) {
                    close(Status.INVALID_ARGUMENT.withDescription("The greeting has no address."));
                    return;
                }
                sender = greeting;
                presence.linkOpened(greeting.getReplica());
                Optional.ofNullable(outbound.get(greeting.getAddress())).ifPresent(Outbound::peerIsUp);
            }
            presence.heard(sender.getReplica(), greeting);
        }

        private void close(Status reason) {
            link.close(reason);
            onClosed(reason);
        }

        @Override
        public void onClosed(Status reason) {
            // An old link may be found dead long after a new one has taken its place.
            if (sender != null && presence.linkClosed(sender.getReplica())) {
                linkBroke(sender.getAddress());
            }
        }
    }
}
