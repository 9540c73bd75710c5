package io.quorate.raft.membership;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.hash.Hashing;
import io.quorate.proto.Histories;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Hello;
import io.quorate.proto.raft.HelloReply;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.Promises;
import io.quorate.raft.state.Timing;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gets a node into its cluster, with no format step.
 *
 * <p>Blank nodes say hello to all their voters. The one with the lowest id founds the cluster, once every other has
 * answered that it is blank too. Were others to found as well, a disk wiped at that moment could give two foundings a
 * majority each. The rest learn of the founding from any node that has it: as voters if it names their directory, and
 * otherwise as learners.
 */
public final class Admission {
    private record BlankPeer(Replica replica, long heardAtMs) {}

    private final Charter charter;
    private final Promises promises;
    private final Replica self;
    private final Outbox outbox;
    private final Timing timing;
    private final Map<Integer, BlankPeer> blankPeers = new HashMap<>();
    private long helloAtMs;

    public Admission(Charter charter, Promises promises, Outbox outbox, Timing timing) {
        this.charter = charter;
        this.promises = promises;
        this.self = promises.self();
        this.outbox = outbox;
        this.timing = timing;
    }

    /** Turns away a message that was meant for another node or another cluster, before it can change anything. */
    public @Nullable Rejection screen(PeerMessage message) {
        String mismatch = mismatch(message);
        return mismatch == null ? null : new Rejection(mismatch, promises.founding() != null);
    }

    private @Nullable String mismatch(PeerMessage message) {
        Founding founding = promises.founding();
        if (message.getTo().getNodeId() != self.getNodeId()) {
            return "it is controller %d, not %d"
                    .formatted(self.getNodeId(), message.getTo().getNodeId());
        }
        if (founding != null && message.hasHistory()) {
            History ours = founding.getHistory();
            return ours.equals(message.getHistory())
                    ? null
                    : "it belongs to %s, not %s"
                            .formatted(Histories.describe(ours), Histories.describe(message.getHistory()));
        }
        if (!message.hasHello() || message.hasHistory()) {
            return null;
        }
        Hello hello = message.getHello();
        String ownName =
                founding == null ? charter.clusterId() : founding.getHistory().getClusterId();
        // A blank node that names no cluster joins any; founders must agree to the letter.
        String theirName = founding != null && hello.getClusterId().isEmpty() ? ownName : hello.getClusterId();
        String conflict = Charter.conflict(hello.getVotersMap(), theirName, charter.voters(), ownName);
        return conflict == null ? null : "it runs with " + conflict;
    }

    /** Called while this node is blank, or no leader sends to it. */
    public void sayHello(long nowMs) {
        if (nowMs < helloAtMs) {
            return;
        }
        helloAtMs = nowMs + timing.heartbeatMs();
        for (int nodeId : charter.voters().keySet()) {
            if (nodeId != self.getNodeId()) {
                outbox.send(
                        Replica.newBuilder().setNodeId(nodeId).build(),
                        PeerMessage.newBuilder().setHello(charter.toHello()));
            }
        }
    }

    public void answerHello(Replica to) {
        Founding founding = promises.founding();
        var reply = founding == null
                ? HelloReply.newBuilder().setBlank(true)
                : HelloReply.newBuilder().setFounded(founding);
        outbox.send(to, PeerMessage.newBuilder().setHelloReply(reply));
    }

    public void onReply(Replica from, HelloReply reply, long nowMs) {
        if (promises.founding() != null) {
            return;
        }
        if (!reply.hasFounded()) {
            blankPeers.put(from.getNodeId(), new BlankPeer(from, nowMs));
        } else if (charter.conflictWith(reply.getFounded()) == null) {
            promises.join(reply.getFounded());
        }
    }

    /** The other voters that have not lately said that they are up and blank. */
    public List<Integer> awaited(long nowMs) {
        blankPeers.values().removeIf(peer -> nowMs - peer.heardAtMs() >= timing.electionMs());
        return charter.voters().keySet().stream()
                .filter(nodeId -> nodeId != self.getNodeId() && !blankPeers.containsKey(nodeId))
                .toList();
    }

    public void foundIfReady(long nowMs) {
        if (self.getNodeId() != charter.voters().firstKey() || !awaited(nowMs).isEmpty()) {
            return;
        }
        var membership = Membership.newBuilder();
        charter.voters().forEach((nodeId, address) -> {
            Replica replica = nodeId == self.getNodeId()
                    ? self
                    : verifyNotNull(blankPeers.get(nodeId)).replica();
            membership.addVoters(Member.newBuilder().setReplica(replica).setAddress(address));
        });
        promises.join(found(membership.build()));
        membership.getVotersList().stream().skip(1).forEach(member -> answerHello(member.getReplica()));
    }

    private Founding found(Membership membership) {
        var hash = ByteBuffer.wrap(
                Hashing.sha256().hashBytes(membership.toByteArray()).asBytes());
        var foundingId = Uuid.newBuilder().setHigh(hash.getLong()).setLow(hash.getLong());
        // In the form of Kafka's cluster ids, with the top bit clear so that it never starts with a dash.
        byte[] name = ByteBuffer.allocate(16)
                .putLong(hash.getLong() >>> 1)
                .putLong(hash.getLong())
                .array();
        String clusterId = charter.clusterId().isEmpty()
                ? Base64.getUrlEncoder().withoutPadding().encodeToString(name)
                : charter.clusterId();
        return Founding.newBuilder()
                .setHistory(History.newBuilder().setClusterId(clusterId).setFoundingId(foundingId))
                .setMembership(membership)
                .build();
    }
}
