package io.quorate.server.core.calls;

import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.StopVerdict;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import io.quorate.raft.replication.Progress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The leader's word on whether the quorum can do without one controller. */
final class ControllerStops {
    private ControllerStops() {}

    static Reply.Builder check(Raft raft, NodeView view, int nodeId, long nowMs) {
        if (view.quorum().getMembersList().stream().noneMatch(member -> member.getId() == nodeId)) {
            return Call.failure(
                    Reason.VOTER_NOT_FOUND,
                    "No controller has the id %d. `quorate quorum status` lists them.".formatted(nodeId));
        }
        Membership voters = raft.roster().inForce();
        List<String> reasons = new ArrayList<>();
        int left = 0;
        for (Member voter : voters.getVotersList()) {
            Replica replica = voter.getReplica();
            String unfit = whyUnfit(raft, view, replica, nowMs);
            if (replica.getNodeId() != nodeId && unfit == null) {
                left++;
            } else if (replica.getNodeId() != nodeId) {
                reasons.add("Controller %d %s.".formatted(replica.getNodeId(), unfit));
            }
        }
        var verdict = StopVerdict.newBuilder().setOffset(view.image().offset());
        int majority = voters.getVotersCount() / 2 + 1;
        if (voters.getOutgoingVotersCount() > 0) {
            verdict.addReasons("The voters are being changed.");
        } else if (left < majority) {
            verdict.addReasons("The quorum would lose its majority: it needs %d, and would have %d."
                            .formatted(majority, left))
                    .addAllReasons(reasons);
        }
        return Reply.newBuilder()
                .setAnswer(Answer.newBuilder().setStopVerdict(verdict.setSafe(verdict.getReasonsCount() == 0)));
    }

    private static @Nullable String whyUnfit(Raft raft, NodeView view, Replica voter, long nowMs) {
        for (Progress follower : raft.followers()) {
            if (follower.replica().equals(voter)) {
                return !follower.isReachable(nowMs) || !view.isConnected(voter)
                        ? "is out of reach"
                        : follower.isCaughtUp(nowMs) ? null : "is still catching up";
            }
        }
        return voter.equals(raft.self()) ? null : "is out of reach";
    }
}
