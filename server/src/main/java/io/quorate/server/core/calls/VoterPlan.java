package io.quorate.server.core.calls;

import io.quorate.metadata.Refusal;
import io.quorate.proto.UnknownFields;
import io.quorate.proto.VoterLists;
import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.QuorumChanged;
import io.quorate.proto.api.Reason;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.state.Voters;
import io.quorate.transport.Address;
import java.util.HashSet;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The voters that a change asks for, by node id, beside those that there are. */
record VoterPlan(Membership present, SortedMap<Integer, String> wanted) {
    /**
     * Checks all that does not depend on who is up.
     *
     * @throws Refusal if the change can never be made
     */
    static VoterPlan of(Membership present, ChangeQuorum change) {
        SortedMap<Integer, String> before = Roster.addressesOf(present.getVotersList());
        if (change.getAddCount() + change.getRemoveCount() == 0 || UnknownFields.in(change)) {
            throw new Refusal(Reason.INVALID_REQUEST, "The change adds and removes nothing, or needs a newer quorum.");
        }
        var wanted = new TreeMap<>(before);
        for (int nodeId : change.getRemoveList()) {
            boolean goneAlready = present.getRemovedList().stream().anyMatch(removed -> removed.getNodeId() == nodeId);
            if (!before.containsKey(nodeId) && !goneAlready) {
                throw new Refusal(
                        Reason.VOTER_NOT_FOUND,
                        "No voter has the id %d. The voters are %s.".formatted(nodeId, VoterLists.describe(before)));
            }
            wanted.remove(nodeId);
        }
        change.getAddMap().forEach((nodeId, address) -> wanted.put(nodeId, checked(nodeId, address)));
        checkShape(wanted);
        if (change.hasIfVersion() && change.getIfVersion() != present.getVersion() && !wanted.equals(before)) {
            throw new Refusal(
                    Reason.QUORUM_CHANGED,
                    "The voters have changed meanwhile, and are now %s. Send the change again if it still holds."
                            .formatted(VoterLists.describe(before)));
        }
        return new VoterPlan(present, wanted);
    }

    private static String checked(int nodeId, String text) {
        try {
            Address address = Address.parse(text);
            if (nodeId >= 0 && !address.isWildcard()) {
                return address.toString();
            }
        } catch (IllegalArgumentException e) {
            // Refused below, with the text quoted.
        }
        throw new Refusal(
                Reason.INVALID_REQUEST,
                "%d at %s cannot be a voter. Give an id of 0 or more, and the HOST:PORT where others reach it."
                        .formatted(nodeId, Refusal.quote(text)));
    }

    private static void checkShape(SortedMap<Integer, String> wanted) {
        try {
            Voters.checkSize(wanted.size());
        } catch (IllegalArgumentException e) {
            throw new Refusal(Reason.INVALID_QUORUM_SIZE, e.getMessage() + " Add and remove in one change.");
        }
        var seen = new HashSet<String>();
        for (String address : wanted.values()) {
            if (!seen.add(address)) {
                throw new Refusal(
                        Reason.DUPLICATE_VOTER,
                        "Two voters would have the address %s. Give each its own.".formatted(address));
            }
        }
    }

    boolean changesNothing() {
        return wanted.equals(Roster.addressesOf(present.getVotersList()));
    }

    /** The voter that already has that id at the wanted address, or null if the place is a newcomer's. */
    @Nullable
    Member incumbent(int nodeId) {
        return present.getVotersList().stream()
                .filter(voter -> voter.getReplica().getNodeId() == nodeId
                        && voter.getAddress().equals(wanted.get(nodeId)))
                .findAny()
                .orElse(null);
    }

    QuorumChanged.Builder toResult(long version) {
        return QuorumChanged.newBuilder()
                .putAllVoters(wanted)
                .putAllFormerVoters(Roster.addressesOf(present.getVotersList()))
                .setVersion(version);
    }
}
