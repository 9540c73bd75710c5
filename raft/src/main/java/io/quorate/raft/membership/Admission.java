package io.quorate.raft.membership;

import io.quorate.proto.Histories;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Hello;
import io.quorate.proto.raft.HelloReply;
import io.quorate.proto.raft.Origin;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.Promises;
import io.quorate.raft.state.Timing;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a node into its cluster, and out of it.
 *
 * <p>A node with no leader says hello to all that it knows of. A blank one learns of the founding from any node that has
 * it: as a voter if that names its directory, and otherwise as a learner. Any node points it to the leader, or tells it
 * that it has been removed.
 */
public final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

    private final Charter charter;
    private final Promises promises;
    private final Roster roster;
    private final Outbox outbox;
    private final Timing timing;

    /** The backup that this node's log begins with, if it is still to be founded on. */
    private final Origin origin;

    private final Founder founder;
    private final Screening screening;
    private String lead = "";
    private long helloAtMs;
    private boolean dismissed;
    private boolean warnedOfCaller;

    public Admission(Charter charter, Promises promises, Roster roster, Origin origin, Outbox outbox, Timing timing) {
        this.charter = charter;
        this.promises = promises;
        this.roster = roster;
        this.origin = origin;
        this.outbox = outbox;
        this.timing = timing;
        this.founder = new Founder(charter, promises.self(), origin, timing);
        this.screening = new Screening(charter, promises, roster, origin);
    }

    public @Nullable Rejection screen(PeerMessage message, boolean leading) {
        return screening.screen(message, leading);
    }

    /** Takes note of any message that has passed the screen. */
    public void notice(PeerMessage message, long nowMs) {
        boolean forThisId = message.hasTo()
                && message.getTo().getNodeId() == promises.self().getNodeId();
        boolean blank = promises.founding() == null;
        if (!message.hasHistory() || !forThisId || (blank && isRestored())) {
            return;
        }
        // A leader that looks for this node, blank or on its former disk, may be the only member left that it can find.
        // Any other caller may have outlived a quorum that was since restored here.
        if (message.hasAppend() && (blank || !message.getTo().equals(promises.self()))) {
            lead = message.getFromAddress();
        }
        if (blank) {
            founder.heardCluster(nowMs);
            warnOfStranger(message);
        }
    }

    private void warnOfStranger(PeerMessage message) {
        if (!warnedOfCaller
                && !message.hasAppend()
                && !charter.joining()
                && !charter.voters().containsValue(message.getFromAddress())) {
            warnedOfCaller = true;
            LOG.warn(
                    "The controller at {} takes this one for a voter in {}, so this one founds no cluster."
                            + " If that quorum is gone for good, stop that controller",
                    message.getFromAddress(),
                    Histories.describe(message.getHistory()));
        }
    }

    private boolean isRestored() {
        return !origin.getDigest().isEmpty();
    }

    /** Called while this node is blank, or no leader sends to it. */
    public void sayHello(long nowMs) {
        if (nowMs < helloAtMs) {
            return;
        }
        helloAtMs = nowMs + timing.heartbeatMs();
        Hello.Builder hello = charter.toHello();
        if (isRestored()) {
            hello.setOrigin(origin);
        }
        Set<String> greeted = new HashSet<>(List.of("", charter.address()));
        BiConsumer<Integer, String> greet = (nodeId, address) -> {
            if (greeted.add(address)) {
                outbox.sendTo(
                        address,
                        PeerMessage.newBuilder()
                                .setTo(Replica.newBuilder().setNodeId(nodeId))
                                .setHello(hello));
            }
        };
        roster.voters().forEach(voter -> greet.accept(voter.getNodeId(), roster.addressOf(voter)));
        charter.voters().forEach(greet);
        Stream.concat(charter.contacts().stream(), Stream.of(lead))
                .filter(greeted::add)
                .forEach(address ->
                        outbox.sendTo(address, PeerMessage.newBuilder().setHello(hello)));
    }

    public void answerHello(PeerMessage hello, @Nullable Replica leader, long nowMs) {
        Founding founding = promises.founding();
        var reply = HelloReply.newBuilder().setLeaderAddress(leader == null ? "" : roster.addressOf(leader));
        if (founding == null) {
            if (!hello.hasHistory() && !hello.getHello().getJoining() && founder.isWilling(nowMs)) {
                reply.setBlank(true);
            }
        } else if (roster.isRemoved(hello.getFrom())) {
            reply.setRemoved(true);
        } else if (!hello.hasHistory() && screening.isExpected(hello)) {
            reply.setFounded(founding);
        }
        if (!reply.build().equals(HelloReply.getDefaultInstance())) {
            reply(hello.getFrom(), reply);
        }
    }

    /** Tells a replica of its removal, which it would otherwise have to ask about. */
    public void dismiss(Replica removed) {
        reply(removed, HelloReply.newBuilder().setRemoved(true));
    }

    private void reply(Replica to, HelloReply.Builder reply) {
        outbox.send(to, PeerMessage.newBuilder().setHelloReply(reply));
    }

    public void onReply(Replica from, HelloReply reply, long nowMs) {
        lead = reply.getLeaderAddress().isEmpty() ? lead : reply.getLeaderAddress();
        dismissed |= reply.getRemoved();
        if (promises.founding() != null) {
            return;
        }
        Founding founding = reply.getFounded();
        if (reply.getBlank()) {
            founder.heardBlank(from, nowMs);
        } else if (reply.hasFounded()
                && charter.conflictWith(founding.getHistory()) == null
                && (!isRestored() || origin.equals(founding.getOrigin()))) {
            promises.join(founding);
        }
    }

    public boolean isDismissed() {
        return dismissed;
    }

    /** The other voters that have not lately said that they are up and blank. */
    public List<Integer> awaited(long nowMs) {
        return founder.awaited(nowMs);
    }

    public void foundIfReady(long nowMs) {
        Founding founding = founder.foundIfReady(nowMs);
        if (founding != null) {
            promises.join(founding);
            founding.getMembership().getVotersList().stream()
                    .skip(1)
                    .forEach(member ->
                            reply(member.getReplica(), HelloReply.newBuilder().setFounded(founding)));
        }
    }
}
