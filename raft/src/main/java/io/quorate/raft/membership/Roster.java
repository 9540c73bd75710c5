package io.quorate.raft.membership;

import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.state.AddressBook;
import io.quorate.raft.state.RaftLog;
import io.quorate.raft.state.Voters;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who is in the quorum as far as this node's log says, to read. It is empty while the node is blank. */
public final class Roster {
    private final Voters voters;
    private final RaftLog log;
    private final AddressBook addresses;

    public Roster(Voters voters, RaftLog log, AddressBook addresses) {
        this.voters = voters;
        this.log = log;
        this.addresses = addresses;
    }

    /** The latest in the log, committed or not. */
    public Membership inForce() {
        return voters.membership();
    }

    public Membership committed() {
        return log.membershipIndex() <= log.commitIndex() ? inForce() : log.membershipAt(log.commitIndex());
    }

    /** Whether no change is under way. */
    public boolean isSettled() {
        return !voters.isJoint() && log.membershipIndex() <= log.commitIndex();
    }

    /** During a change, those of both sets. */
    public List<Replica> voters() {
        return voters.all();
    }

    /** The listed addresses of both sets, by node id. */
    public static SortedMap<Integer, String> addressesOf(Membership membership) {
        SortedMap<Integer, String> byId = addressesOf(membership.getOutgoingVotersList());
        byId.putAll(addressesOf(membership.getVotersList()));
        return byId;
    }

    public static SortedMap<Integer, String> addressesOf(List<Member> members) {
        var byId = new TreeMap<Integer, String>();
        members.forEach(member -> byId.put(member.getReplica().getNodeId(), member.getAddress()));
        return byId;
    }

    /** Where that replica last said that it is, or else where it is listed. Empty if it is a stranger. */
    public String addressOf(Replica replica) {
        return addresses.of(replica);
    }

    /** The voter with that id, or the one that will have it once a change is over. */
    public @Nullable Replica voterWithId(int nodeId) {
        return voters.withId(nodeId);
    }

    public boolean isMajority(Predicate<Replica> agrees) {
        return !voters.all().isEmpty() && voters.isMajority(agrees);
    }

    /** Whether that replica votes, and the change that brought it in, if any, is over. */
    public boolean isSettledVoter(Replica replica) {
        Membership committed = committed();
        return Voters.isAmong(
                committed.getOutgoingVotersCount() > 0 ? committed.getOutgoingVotersList() : committed.getVotersList(),
                replica);
    }

    /** Whether an operator has taken that replica out, and the quorum will never need it again. */
    public boolean isRemoved(Replica replica) {
        Membership committed = committed();
        return committed.getRemovedList().contains(replica)
                && !Voters.isAmong(committed.getOutgoingVotersList(), replica);
    }
}
