package io.quorate.raft.membership;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Iterables;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.replication.Leader;
import io.quorate.raft.replication.Progress;
import io.quorate.raft.state.Voters;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A leader's work on the voters. Every change goes by joint consensus (thesis §4.3), whether an operator asks for it or a
 * learner takes the place of the voter whose disk it has replaced.
 *
 * <p>Such a learner never passes for its former self. It is another replica, so the other voters must form a majority
 * without it.
 */
public final class Succession {
    private static final Logger LOG = LoggerFactory.getLogger(Succession.class);

    /** One that has dropped off the list is taken for a learner, which does no harm. */
    private static final int MAX_REMOVED = 32;

    private final Leader leader;
    private final Roster roster;
    private final Admission admission;
    private List<Replica> departing = List.of();

    public Succession(Leader leader, Roster roster, Admission admission) {
        this.leader = leader;
        this.roster = roster;
        this.admission = admission;
    }

    /**
     * One change at a time, and none before this term's first commit: a predecessor's change that we have never seen
     * could otherwise commit beside ours, each with a majority of its own.
     */
    public boolean canBegin() {
        return leader.hasCommittedInTerm() && roster.isSettled();
    }

    /** Begins an operator's change. Those whom it leaves out are told to stop once it is over. */
    public void begin(List<Member> next) {
        Voters.checkSize(next.size());
        List<Replica> removed = new ArrayList<>(roster.inForce().getRemovedList());
        roster.voters().stream().filter(voter -> !Voters.isAmong(next, voter)).forEach(removed::add);
        // A learner on a leaving voter's new disk is that controller too.
        for (Progress learner : leader.learners()) {
            if (!Voters.isAmong(next, learner.replica())
                    && roster.inForce().getVotersList().stream()
                            .anyMatch(voter -> isAtPlaceOf(voter, learner) && !next.contains(voter))) {
                removed.add(learner.replica());
            }
        }
        enterJoint(next, removed.subList(Math.max(0, removed.size() - MAX_REMOVED), removed.size()));
    }

    /** Takes a change that is under way to its end. */
    public void advance() {
        Membership inForce = roster.inForce();
        if (!departing.isEmpty() && roster.isSettled()) {
            departing.stream().filter(roster::isRemoved).forEach(admission::dismiss);
            departing = List.of();
        } else if (inForce.getOutgoingVotersCount() > 0
                && leader.hasCommittedInTerm()
                && inForce.equals(roster.committed())) {
            departing = roster.voters();
            leader.changeMembership(following(inForce).clearOutgoingVoters().build());
        }
    }

    /** Gives its vote back to a learner that has a silent voter's id and address, and has caught up. */
    public void replaceLostDisk(long nowMs) {
        if (!canBegin()) {
            return;
        }
        for (Progress learner : leader.learners()) {
            List<Member> next = new ArrayList<>(roster.inForce().getVotersList());
            int place = Iterables.indexOf(
                    next, voter -> isAtPlaceOf(voter, learner) && leader.isSilent(voter.getReplica(), nowMs));
            if (place >= 0 && learner.isCaughtUp(nowMs)) {
                LOG.info(
                        "Controller {} has caught up on its new disk, and is getting its vote back",
                        learner.replica().getNodeId());
                next.set(
                        place,
                        next.get(place).toBuilder()
                                .setReplica(learner.replica())
                                .build());
                enterJoint(next, roster.inForce().getRemovedList());
                return;
            }
        }
    }

    private static boolean isAtPlaceOf(Member voter, Progress learner) {
        return voter.getReplica().getNodeId() == learner.replica().getNodeId() && learner.answersAt(voter.getAddress());
    }

    private void enterJoint(List<Member> next, List<Replica> removed) {
        verify(canBegin(), "a change of voters begins while another may be under way");
        Membership before = roster.inForce();
        leader.changeMembership(following(before)
                .clearVoters()
                .addAllVoters(next)
                .addAllOutgoingVoters(before.getVotersList())
                .clearRemoved()
                .addAllRemoved(removed)
                .build());
    }

    private static Membership.Builder following(Membership membership) {
        return membership.toBuilder().setVersion(membership.getVersion() + 1);
    }
}
