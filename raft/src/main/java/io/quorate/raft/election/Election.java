package io.quorate.raft.election;

import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.VoteReply;
import io.quorate.proto.raft.VoteRequest;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.Promises;
import io.quorate.raft.state.RaftLog;
import io.quorate.raft.state.Timing;
import io.quorate.raft.state.Voters;
import java.util.HashSet;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One node's part in elections, as voter and as candidate. Messages reach it only in their own term. */
public final class Election {
    private enum Phase {
        IDLE,
        PRE_VOTE,
        VOTE
    }

    private final Promises promises;
    private final Replica self;
    private final Voters voters;
    private final RaftLog log;
    private final Outbox outbox;
    private final Timing timing;
    private final RandomGenerator random;

    private final Set<Replica> grants = new HashSet<>();
    private Phase phase = Phase.IDLE;
    private long preVoteAttempt;
    private @Nullable Replica leader;
    private long leaderHeardAtMs;
    private long deadlineMs;
    private long hurryUntilMs;

    public Election(
            Promises promises, Voters voters, RaftLog log, Outbox outbox, Timing timing, RandomGenerator random) {
        this.promises = promises;
        this.self = promises.self();
        this.voters = voters;
        this.log = log;
        this.outbox = outbox;
        this.timing = timing;
        this.random = random;
    }

    public @Nullable Replica leader() {
        return leader;
    }

    /** Takes {@code leader}, which may be this node, to lead the current term. */
    public void follow(Replica leader, long nowMs) {
        standBy(nowMs);
        this.leader = leader;
        leaderHeardAtMs = nowMs;
    }

    /** Forgets the leader and any campaign, and gives others a full timeout. */
    public void standBy(long nowMs) {
        forget();
        hurryUntilMs = 0;
        deadlineMs = nowMs + fullTimeoutMs();
    }

    /** Forgets the leader and any campaign. The deadline stays, or a candidate that cannot win would put off all others. */
    public void forget() {
        leader = null;
        phase = Phase.IDLE;
    }

    /** There is probably no leader: campaigns at once, in order of node id, and retries promptly for a while. */
    public void hurry(long nowMs) {
        long ahead = voters.all().stream()
                .filter(voter -> voter.getNodeId() < self.getNodeId() && !voter.equals(leader))
                .count();
        forget();
        hurryUntilMs = nowMs + timing.patienceMs();
        deadlineMs = nowMs + ahead * timing.tickMs();
    }

    /** Starts a pre-vote if it is time. Not called on a leader. */
    public void checkDeadline(long diskBusyMs, long nowMs) {
        if (!promises.areDurable()) {
            // Our vote has not even left yet, and the other disks may be as slow. Without this, every campaign would
            // time out.
            deadlineMs = Math.max(deadlineMs, nowMs + Math.min(2 * diskBusyMs, timing.diskStallMs()));
            return;
        }
        if (nowMs < deadlineMs) {
            return;
        }
        forget();
        deadlineMs = nowMs + retryMs(timing.tickMs() * 2, nowMs);
        if (diskBusyMs < timing.diskStallMs() && log.mayStand(self)) {
            preVoteAttempt++;
            canvass(Phase.PRE_VOTE, preVoteAttempt);
            campaignIfBacked(nowMs);
        }
    }

    /** Campaigns without a pre-vote, on the leader's own request. */
    public void takeOver(Replica leader, long nowMs) {
        campaign(nowMs);
        if (!voters.contains(leader)) {
            // It is asked for no vote, and would not learn that its term is over.
            refuse(leader, VoteRequest.getDefaultInstance());
        }
    }

    private void campaign(long nowMs) {
        forget();
        promises.enterTerm(promises.term() + 1);
        promises.voteFor(self);
        deadlineMs = nowMs + retryMs(timing.heartbeatMs() * 2, nowMs);
        canvass(Phase.VOTE, 0);
    }

    public boolean hasWon() {
        // A lone voter needs no reply, so nothing else would make it wait for its own vote to be synced.
        return phase == Phase.VOTE && promises.areDurable() && voters.isMajority(grants::contains);
    }

    public void onRequest(Replica candidate, VoteRequest request, long nowMs) {
        int logOrder = request.getLastTerm() == log.lastTerm()
                ? Long.compare(request.getLastIndex(), log.lastIndex())
                : Long.compare(request.getLastTerm(), log.lastTerm());
        // Only a candidate with all that we hold can have everything that is committed (thesis §3.6.1).
        // Who is a voter is for the candidate to judge: our own membership may be out of date (thesis §4.1).
        boolean eligible = logOrder >= 0;
        boolean preVote = request.getPreVoteAttempt() != 0;
        boolean granted = eligible && (preVote ? !hasLiveLeader(nowMs) : promises.canVoteFor(candidate));
        if (granted && !preVote) {
            promises.voteFor(candidate);
            standBy(nowMs);
        } else if (granted && (phase == Phase.IDLE || logOrder > 0 || candidate.getNodeId() < self.getNodeId())) {
            // Gives way, so that two who start together do not split the vote.
            phase = phase == Phase.PRE_VOTE ? Phase.IDLE : phase;
            deadlineMs = Math.max(deadlineMs, nowMs + timing.heartbeatMs());
        }
        reply(candidate, request, granted);
    }

    /** Tells a candidate of an older term about this one. */
    public void refuse(Replica candidate, VoteRequest request) {
        reply(candidate, request, false);
    }

    public void onReply(Replica voter, VoteReply reply, long nowMs) {
        long expectedAttempt = phase == Phase.PRE_VOTE ? preVoteAttempt : 0;
        if (phase != Phase.IDLE && reply.getGranted() && reply.getPreVoteAttempt() == expectedAttempt) {
            grants.add(voter);
            campaignIfBacked(nowMs);
        }
    }

    private void campaignIfBacked(long nowMs) {
        if (phase == Phase.PRE_VOTE && voters.isMajority(grants::contains)) {
            campaign(nowMs);
        }
    }

    private boolean hasLiveLeader(long nowMs) {
        return leader != null && (leader.equals(self) || nowMs - leaderHeardAtMs < timing.electionMs());
    }

    private void canvass(Phase next, long attempt) {
        phase = next;
        grants.clear();
        grants.add(self);
        var request = VoteRequest.newBuilder()
                .setLastIndex(log.lastIndex())
                .setLastTerm(log.lastTerm())
                .setPreVoteAttempt(attempt);
        for (Replica voter : voters.all()) {
            if (!voter.equals(self)) {
                outbox.send(voter, PeerMessage.newBuilder().setVoteRequest(request));
            }
        }
    }

    private void reply(Replica candidate, VoteRequest request, boolean granted) {
        var reply = VoteReply.newBuilder().setGranted(granted).setPreVoteAttempt(request.getPreVoteAttempt());
        outbox.send(candidate, PeerMessage.newBuilder().setVoteReply(reply));
    }

    private long retryMs(long hurriedMs, long nowMs) {
        return nowMs < hurryUntilMs ? hurriedMs + random.nextLong(hurriedMs + 1) : fullTimeoutMs();
    }

    private long fullTimeoutMs() {
        return timing.electionMs() + random.nextLong(timing.electionMs() / 4);
    }
}
