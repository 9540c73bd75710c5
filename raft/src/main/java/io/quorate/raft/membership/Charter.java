package io.quorate.raft.membership;

import com.google.common.collect.ImmutableSortedMap;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Hello;
import io.quorate.raft.state.Voters;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the operator started a node with.
 *
 * @param voters addresses by node id
 * @param clusterId the name to found the cluster under, or empty to make one up
 */
public record Charter(SortedMap<Integer, String> voters, String clusterId) {
    public Charter {
        Voters.checkSize(voters.size());
        voters = ImmutableSortedMap.copyOfSorted(voters);
    }

    /** How this differs from the way that a cluster was founded, or null if a node with it belongs there. */
    public @Nullable String conflictWith(Founding founding) {
        var founders = new TreeMap<Integer, String>();
        founding.getMembership()
                .getVotersList()
                .forEach(member -> founders.put(member.getReplica().getNodeId(), member.getAddress()));
        String name = founding.getHistory().getClusterId();
        return conflict(voters, clusterId.isEmpty() ? name : clusterId, founders, name);
    }

    /** How the first voters and cluster id differ from the second, or null. */
    static @Nullable String conflict(
            Map<Integer, String> voters, String clusterId, Map<Integer, String> otherVoters, String otherClusterId) {
        if (!voters.equals(otherVoters)) {
            return "--voters %s, not %s".formatted(describe(otherVoters), describe(voters));
        }
        return clusterId.equals(otherClusterId)
                ? null
                : "--cluster-id '%s', not '%s'".formatted(otherClusterId, clusterId);
    }

    private static String describe(Map<Integer, String> voters) {
        return new TreeMap<>(voters)
                .entrySet().stream()
                        .map(voter -> voter.getKey() + "@" + voter.getValue())
                        .collect(Collectors.joining(","));
    }

    Hello toHello() {
        return Hello.newBuilder().putAllVoters(voters).setClusterId(clusterId).build();
    }
}
