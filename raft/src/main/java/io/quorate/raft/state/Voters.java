package io.quorate.raft.state;

import static com.google.common.base.Preconditions.checkArgument;

import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who votes, and what counts as a majority of them. Empty while the node is blank.
 *
 * <p>During a change there are two sets, and a decision needs a majority of each (joint consensus, thesis §4.3).
 */
public final class Voters {
    private static final Set<Integer> SIZES = Set.of(1, 3, 5, 7);

    private Membership membership = Membership.getDefaultInstance();
    private List<Replica> incoming = List.of();
    private List<Replica> outgoing = List.of();
    private List<Replica> all = List.of();
    private final Map<Replica, String> addresses = new HashMap<>();

    /**
     * Refuses a size that makes a poor quorum.
     *
     * @throws IllegalArgumentException with the reason
     */
    public static void checkSize(int size) {
        String reason = size < 1
                ? "there must be at least one"
                : size > 7
                        ? "more than 7 slow every write for little gain"
                        : "%d survive no more failures than %d, and need a larger majority".formatted(size, size - 1);
        checkArgument(SIZES.contains(size), "A quorum has 1, 3, 5 or 7 voters, not %s: %s.", size, reason);
    }

    void set(Membership membership) {
        this.membership = membership;
        this.incoming =
                membership.getVotersList().stream().map(Member::getReplica).toList();
        this.outgoing = membership.getOutgoingVotersList().stream()
                .map(Member::getReplica)
                .toList();
        this.all =
                Stream.concat(outgoing.stream(), incoming.stream()).distinct().toList();
        addresses.clear();
        Stream.concat(membership.getOutgoingVotersList().stream(), membership.getVotersList().stream())
                .forEach(member -> addresses.put(member.getReplica(), member.getAddress()));
    }

    public Membership membership() {
        return membership;
    }

    public boolean isJoint() {
        return !outgoing.isEmpty();
    }

    /** Of both sets, newcomers last. */
    public List<Replica> all() {
        return all;
    }

    public boolean contains(Replica replica) {
        return all.contains(replica);
    }

    public static boolean isAmong(List<Member> members, Replica replica) {
        return members.stream().anyMatch(member -> member.getReplica().equals(replica));
    }

    /** Empty if it is no voter. */
    String addressOf(Replica replica) {
        return addresses.getOrDefault(replica, "");
    }

    /** The voter with that id, or the one that will have it once a change is over. */
    public @Nullable Replica withId(int nodeId) {
        return incoming.stream()
                .filter(voter -> voter.getNodeId() == nodeId)
                .findAny()
                .orElse(null);
    }

    public boolean isMajority(Predicate<Replica> agrees) {
        return reachedByMajority(voter -> agrees.test(voter) ? 1 : 0) == 1;
    }

    /** The highest value that a majority of the voters have reached. */
    public long reachedByMajority(ToLongFunction<Replica> valueOf) {
        long reached = reachedByMajority(incoming, valueOf);
        return isJoint() ? Math.min(reached, reachedByMajority(outgoing, valueOf)) : reached;
    }

    private static long reachedByMajority(List<Replica> set, ToLongFunction<Replica> valueOf) {
        long[] values = new long[set.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = valueOf.applyAsLong(set.get(i));
        }
        Arrays.sort(values);
        return values[(values.length - 1) / 2];
    }
}
