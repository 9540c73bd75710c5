package io.quorate.server.core.calls;

import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import io.quorate.raft.replication.Progress;
import java.util.ArrayList;
import java.util.List;

/** Finds the replicas for a plan's places among those that have answered the leader since a given time. */
record RollCall(Raft raft, VoterPlan plan, long sinceMs, long nowMs) {
    /**
     * Checks that the change leaves a majority that is up and has caught up, taking each newcomer to be. One that only
     * answers, as with a hung disk, would stop all commits from the moment that the change begins.
     *
     * @throws Refusal if it does not, so far
     */
    void checkMajority() {
        List<Integer> absent = plan.wanted().keySet().stream()
                .filter(nodeId -> {
                    Member incumbent = plan.incumbent(nodeId);
                    return incumbent != null && !keepsUp(incumbent.getReplica());
                })
                .toList();
        int size = plan.wanted().size();
        if (size - absent.size() <= size / 2) {
            throw new Refusal(
                    Reason.NO_LIVE_MAJORITY,
                    "Of the %d voters that would be left, %s are not in touch or are far behind, which leaves no majority. Start them, or remove them instead."
                            .formatted(size, absent));
        }
    }

    /**
     * The new voters.
     *
     * @throws Refusal if a newcomer is not ready, so far
     */
    List<Member> members() {
        var members = new ArrayList<Member>();
        plan.wanted().forEach((nodeId, address) -> {
            Member incumbent = plan.incumbent(nodeId);
            members.add(
                    incumbent != null
                            ? incumbent
                            : Member.newBuilder()
                                    .setReplica(newcomer(nodeId, address))
                                    .setAddress(address)
                                    .build());
        });
        return members;
    }

    private boolean keepsUp(Replica replica) {
        return replica.equals(raft.self())
                || raft.followers().stream()
                        .anyMatch(follower -> follower.replica().equals(replica)
                                && follower.isHeardSince(sinceMs)
                                && follower.isCaughtUp(nowMs));
    }

    private Replica newcomer(int nodeId, String address) {
        // The followers' answers show that the leader can be reached where it says that it is.
        if (raft.self().getNodeId() == nodeId
                && raft.roster().addressOf(raft.self()).equals(address)
                && raft.roster().isMajority(this::keepsUp)) {
            return raft.self();
        }
        List<Progress> namesakes = raft.followers().stream()
                .filter(follower -> follower.replica().getNodeId() == nodeId && follower.isHeardSince(sinceMs))
                .toList();
        Progress found = namesakes.stream()
                .filter(follower -> follower.answersAt(address))
                .findAny()
                .orElseThrow(() -> absent(nodeId, address, namesakes));
        if (found.isCaughtUp(nowMs)) {
            return found.replica();
        }
        long behind = raft.log().commitIndex() - found.durableIndex();
        throw found.hasAdvancedSince(sinceMs)
                ? new Refusal(
                        Reason.VOTER_CATCHING_UP,
                        "Controller %d is catching up, and is %d entries behind.".formatted(nodeId, behind))
                : new Refusal(
                        Reason.VOTER_NOT_READY,
                        "Controller %d is %d entries behind, and is getting no further. Check its log and its disk."
                                .formatted(nodeId, behind));
    }

    private Refusal absent(int nodeId, String address, List<Progress> namesakes) {
        String remedy = namesakes.isEmpty()
                ? "Start it there, on an empty data directory and with --join."
                : "The one with that id is at %s."
                        .formatted(raft.roster().addressOf(namesakes.get(0).replica()));
        return new Refusal(
                Reason.VOTER_NOT_READY,
                "No controller %d answers the leader at %s. %s".formatted(nodeId, address, remedy));
    }
}
