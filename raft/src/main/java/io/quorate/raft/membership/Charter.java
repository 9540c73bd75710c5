package io.quorate.raft.membership;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.ImmutableSortedMap;
import io.quorate.proto.VoterLists;
import io.quorate.proto.api.History;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Hello;
import io.quorate.proto.raft.Origin;
import io.quorate.raft.state.Voters;
import io.quorate.raft.store.StoredState;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the operator started a node with. Once the node has a log, the voters are whoever that says.
 *
 * @param address where the others reach this node
 * @param voters addresses by node id, or empty if the node is to join
 * @param contacts addresses of the quorum that it is to join
 * @param clusterId the name to found the cluster under, or empty to make one up
 * @param joining the node founds nothing
 */
public record Charter(
        String address, SortedMap<Integer, String> voters, List<String> contacts, String clusterId, boolean joining) {
    public Charter {
        voters = ImmutableSortedMap.copyOfSorted(voters);
        contacts = List.copyOf(contacts);
    }

    public static Charter toFound(int nodeId, SortedMap<Integer, String> voters, String clusterId) {
        Voters.checkSize(voters.size());
        return new Charter(verifyNotNull(voters.get(nodeId)), voters, List.of(), clusterId, false);
    }

    public static Charter toJoin(String address, List<String> contacts, String clusterId) {
        return new Charter(address, new TreeMap<>(), contacts, clusterId, true);
    }

    /** For a node that has set its damaged files aside: its cluster exists, however blank the others are. */
    public Charter afterRepair() {
        return new Charter(address, voters, contacts, clusterId, true);
    }

    /** How the first cluster id differs from the second, or null. */
    static @Nullable String conflict(String clusterId, String otherClusterId) {
        return clusterId.equals(otherClusterId)
                ? null
                : "--cluster-id '%s', not '%s'".formatted(otherClusterId, clusterId);
    }

    /** How this differs from the name of a cluster, or null if a node with it belongs there. */
    public @Nullable String conflictWith(History history) {
        return clusterId.isEmpty() ? null : conflict(clusterId, history.getClusterId());
    }

    /**
     * How this cannot be right for what a node has stored, or null. Other voters than it knows of can be right, as it may
     * have missed a change; but none makes it the only voter without its knowing.
     */
    public @Nullable String conflictWith(StoredState stored) {
        Founding founding = stored.founding();
        if (founding == null) {
            Origin origin = stored.origin();
            return origin.getDigest().isEmpty()
                    ? null
                    : conflictWith(History.newBuilder()
                            .setClusterId(origin.getClusterId())
                            .build());
        }
        Map<Integer, String> known = Roster.addressesOf(stored.lastMembership().getVotersList());
        boolean wasAlone = known.size() == 1 || founding.getMembership().getVotersCount() == 1;
        return voters.size() == 1 && !wasAlone
                ? "--voters %s, not %s".formatted(VoterLists.describe(known), VoterLists.describe(voters))
                : conflictWith(founding.getHistory());
    }

    Hello.Builder toHello() {
        return Hello.newBuilder().putAllVoters(voters).setClusterId(clusterId).setJoining(joining);
    }
}
