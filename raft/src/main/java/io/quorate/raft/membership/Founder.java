package io.quorate.raft.membership;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.hash.Hashing;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Origin;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.state.Timing;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Founds a cluster, with no format step.
 *
 * <p>The blank node with the lowest id does it, once every other voter has answered that it is blank too. Were others to
 * found as well, a disk wiped at that moment could give two foundings a majority each.
 */
final class Founder {
    private record BlankPeer(Replica replica, long heardAtMs) {}

    private final Charter charter;
    private final Replica self;
    private final Origin origin;
    private final Timing timing;
    private final Map<Integer, BlankPeer> blankPeers = new HashMap<>();
    private long listensUntilMs = -1;
    private long forbiddenUntilMs;

    Founder(Charter charter, Replica self, Origin origin, Timing timing) {
        this.charter = charter;
        this.self = self;
        this.origin = origin;
        this.timing = timing;
    }

    void heardBlank(Replica peer, long nowMs) {
        blankPeers.put(peer.getNodeId(), new BlankPeer(peer, nowMs));
    }

    /** A running cluster takes this node for one of its own, whatever an outdated charter says. */
    void heardCluster(long nowMs) {
        forbiddenUntilMs = nowMs + 2 * timing.patienceMs();
    }

    boolean isWilling(long nowMs) {
        return !charter.joining() && nowMs >= forbiddenUntilMs;
    }

    /** The other voters that have not lately said that they are up and blank. */
    List<Integer> awaited(long nowMs) {
        blankPeers.values().removeIf(peer -> nowMs - peer.heardAtMs() >= timing.electionMs());
        return charter.voters().keySet().stream()
                .filter(nodeId -> nodeId != self.getNodeId() && !blankPeers.containsKey(nodeId))
                .toList();
    }

    @Nullable
    Founding foundIfReady(long nowMs) {
        if (listensUntilMs < 0) {
            // A quorum of one may have grown since its command was written, and this be its first voter on a new disk.
            boolean unchecked =
                    charter.voters().size() == 1 && origin.getDigest().isEmpty();
            listensUntilMs = nowMs + (unchecked ? timing.patienceMs() : 0);
        }
        if (!isWilling(nowMs)
                || nowMs < listensUntilMs
                || self.getNodeId() != charter.voters().firstKey()
                || !awaited(nowMs).isEmpty()) {
            return null;
        }
        var membership = Membership.newBuilder();
        charter.voters().forEach((nodeId, address) -> {
            Replica replica = nodeId == self.getNodeId()
                    ? self
                    : verifyNotNull(blankPeers.get(nodeId)).replica();
            membership.addVoters(Member.newBuilder().setReplica(replica).setAddress(address));
        });
        return found(membership.build());
    }

    private Founding found(Membership membership) {
        var hash = ByteBuffer.wrap(
                Hashing.sha256().hashBytes(membership.toByteArray()).asBytes());
        var history = History.newBuilder()
                .setFoundingId(Uuid.newBuilder().setHigh(hash.getLong()).setLow(hash.getLong()));
        var founding = Founding.newBuilder().setMembership(membership);
        if (origin.getDigest().isEmpty()) {
            history.setClusterId(charter.clusterId().isEmpty() ? nameFrom(hash) : charter.clusterId());
        } else {
            history.setClusterId(origin.getClusterId());
            founding.setOrigin(origin);
        }
        return founding.setHistory(history).build();
    }

    /** In the form of Kafka's cluster ids, with the top bit clear so that it never starts with a dash. */
    private static String nameFrom(ByteBuffer hash) {
        byte[] name = ByteBuffer.allocate(16)
                .putLong(hash.getLong() >>> 1)
                .putLong(hash.getLong())
                .array();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(name);
    }
}
