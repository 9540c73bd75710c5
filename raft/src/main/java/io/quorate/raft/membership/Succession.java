package io.quorate.raft.membership;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.replication.Leader;
import io.quorate.raft.replication.Progress;
import io.quorate.raft.state.RaftLog;
import io.quorate.raft.state.Timing;
import io.quorate.raft.state.Voters;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A leader's work on the voters: it puts a learner in the place of the voter whose disk it has replaced.
 *
 * <p>The learner never passes for its former self. It is another replica, and joins by joint consensus, for which the
 * other voters must form a majority without it.
 */
public final class Succession {
    private static final Logger LOG = LoggerFactory.getLogger(Succession.class);

    private final Voters voters;
    private final RaftLog log;
    private final Timing timing;
    private long goalIndex;
    private long goalExpiresAtMs;

    public Succession(Voters voters, RaftLog log, Timing timing) {
        this.voters = voters;
        this.log = log;
        this.timing = timing;
    }

    public void advance(Leader leader, long nowMs) {
        // One change at a time, and none before this term's first commit: a predecessor's change that we have never
        // seen could otherwise commit beside ours, each with a majority of its own.
        if (!leader.hasCommittedInTerm() || log.membershipIndex() > log.commitIndex()) {
            return;
        }
        if (voters.isJoint()) {
            leader.changeMembership(
                    voters.membership().toBuilder().clearOutgoingVoters().build());
            return;
        }
        // Under load a learner always trails a little, so it has one timeout to reach where the log was (thesis
        // §4.2.1).
        if (nowMs >= goalExpiresAtMs) {
            goalIndex = log.commitIndex();
            goalExpiresAtMs = nowMs + timing.electionMs();
        }
        leader.followers().stream()
                .filter(follower -> !voters.contains(follower.replica()))
                .filter(learner -> learner.isReachable(nowMs) && learner.durableIndex() >= goalIndex)
                .map(Progress::replica)
                .filter(learner -> leader.isSilent(verifyNotNull(voters.withId(learner.getNodeId())), nowMs))
                .findFirst()
                .ifPresent(learner -> promote(leader, learner));
    }

    private void promote(Leader leader, Replica learner) {
        LOG.info("Controller {} has caught up on its new disk, and is getting its vote back", learner.getNodeId());
        List<Member> before = voters.membership().getVotersList();
        var joint = Membership.newBuilder().addAllOutgoingVoters(before);
        for (Member member : before) {
            joint.addVoters(
                    member.getReplica().getNodeId() == learner.getNodeId()
                            ? member.toBuilder().setReplica(learner).build()
                            : member);
        }
        leader.changeMembership(joint.build());
    }
}
