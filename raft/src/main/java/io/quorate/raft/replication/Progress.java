package io.quorate.raft.replication;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.raft.Append;
import io.quorate.proto.raft.AppendAccepted;
import io.quorate.proto.raft.AppendRejected;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotPartReply;
import io.quorate.raft.snapshot.SnapshotSender;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.RaftLog;
import io.quorate.raft.state.Timing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the leader knows of one follower, and what it sends there. The follower is in one of three states: <i>probing</i>
 * for where the logs agree, <i>replicating</i> in a pipeline, or taking a <i>snapshot</i>.
 */
public final class Progress {
    private final Replica replica;
    private final RaftLog log;
    private final Outbox outbox;
    private final Timing timing;
    private final Limits limits;
    private final InFlight inFlight;

    private boolean probing;
    private @Nullable SnapshotSender snapshot;
    private long nextIndex;
    private long durableIndex;
    private long confirmedRound;
    private boolean everHeard;
    private long heardAtMs;

    private long advancedAtMs;
    private long goalIndex;
    private long goalExpiresAtMs;
    private String address = "";

    /** The first read round that went to {@link #address} alone. */
    private long addressRound;

    private long sentCommitIndex;
    private long sentRound;
    private long heartbeatAtMs;

    Progress(Replica replica, RaftLog log, Outbox outbox, Timing timing, Limits limits, long nowMs) {
        this.replica = replica;
        this.log = log;
        this.outbox = outbox;
        this.timing = timing;
        this.limits = limits;
        this.inFlight = new InFlight(limits.inFlightBytes());
        // Most followers are up to date, so the pipeline starts without a probe.
        this.nextIndex = log.lastIndex() + 1;
        this.heardAtMs = nowMs;
        this.advancedAtMs = nowMs;
        this.goalIndex = log.commitIndex();
    }

    public Replica replica() {
        return replica;
    }

    /** How far the follower has synced the leader's log. */
    public long durableIndex() {
        return durableIndex;
    }

    public boolean isReachable(long nowMs) {
        return everHeard && !isSilent(nowMs);
    }

    /** Whether it has had time to answer, and has not. */
    public boolean isSilent(long nowMs) {
        return nowMs - heardAtMs >= timing.electionMs();
    }

    /** The follower needs the log after this index. */
    public long neededIndex() {
        return snapshot == null ? durableIndex : snapshot.snapshotIndex();
    }

    /** Under load a follower always trails a little, so it has one timeout to reach where the log was (thesis §4.2.1). */
    public boolean isCaughtUp(long nowMs) {
        return isReachable(nowMs) && durableIndex >= goalIndex;
    }

    /** Whether it has answered since that time. */
    public boolean isHeardSince(long sinceMs) {
        return everHeard && heardAtMs > sinceMs;
    }

    /** Whether it has synced more of the log, or taken more of a snapshot, since that time. */
    public boolean hasAdvancedSince(long sinceMs) {
        return advancedAtMs > sinceMs;
    }

    /** Whether it has answered a message that was sent there, and not merely claimed the address. */
    public boolean answersAt(String address) {
        return this.address.equals(address) && confirmedRound >= addressRound;
    }

    /** Returns whether the address is news, and so needs that round to be started. */
    boolean moveTo(String address, long nextRound) {
        boolean moved = !this.address.equals(address);
        if (moved) {
            this.address = address;
            addressRound = nextRound;
        }
        return moved;
    }

    long heardAtMs() {
        return heardAtMs;
    }

    long confirmedRound() {
        return confirmedRound;
    }

    void onAccepted(AppendAccepted accepted, long nowMs) {
        heard(accepted.getReadRound(), nowMs);
        long matched = accepted.getMatchedIndex();
        verify(matched <= log.lastIndex(), "a follower matches %s, past the end %s", matched, log.lastIndex());
        if (accepted.getDurableIndex() > durableIndex) {
            durableIndex = accepted.getDurableIndex();
            advancedAtMs = nowMs;
        }
        inFlight.releaseThrough(durableIndex);
        if (matched >= log.startIndex() && (snapshot != null || matched >= nextIndex - 1)) {
            probing = false;
            snapshot = null;
            nextIndex = matched + 1;
        }
    }

    void onRejected(AppendRejected rejected, long nowMs) {
        heard(rejected.getReadRound(), nowMs);
        long previous = rejected.getPreviousIndex();
        boolean outdated = snapshot != null || previous <= durableIndex || (probing && previous != nextIndex - 1);
        if (outdated) {
            return;
        }
        // Skips a whole term of conflicting entries per round trip.
        long mayMatch = log.lastWithTermAtMost(rejected.getHintIndex(), rejected.getHintTerm());
        nextIndex = Math.max(durableIndex, Math.min(previous - 1, mayMatch)) + 1;
        probing = true;
        inFlight.clear();
        heartbeatAtMs = 0;
    }

    void onSnapshotReply(SnapshotPartReply reply, long nowMs) {
        heard(0, nowMs);
        if (snapshot != null && snapshot.onReply(reply)) {
            advancedAtMs = nowMs;
        }
    }

    private void heard(long round, long nowMs) {
        everHeard = true;
        heardAtMs = nowMs;
        confirmedRound = Math.max(confirmedRound, round);
    }

    /** Sends all that is due: a snapshot's chunk, entries, a heartbeat, a read round, or news of a commit. */
    void flush(long round, long nowMs) {
        if (nowMs >= goalExpiresAtMs) {
            goalIndex = log.commitIndex();
            goalExpiresAtMs = nowMs + timing.electionMs();
        }
        if (nextIndex <= log.startIndex()) {
            sendSnapshot(nowMs);
        }
        boolean replicating = !probing && snapshot == null;
        while (replicating && nextIndex <= log.lastIndex() && inFlight.hasRoom()) {
            List<Entry> entries = log.entries(nextIndex, log.lastIndex(), limits.messageBytes());
            send(entries, round, nowMs);
            inFlight.add(entries);
            nextIndex += entries.size();
        }
        boolean commitIsNews = replicating && sentCommitIndex < Math.min(log.commitIndex(), nextIndex - 1);
        if (commitIsNews || wantsReply(round, nowMs)) {
            send(List.of(), round, nowMs);
        }
    }

    private void sendSnapshot(long nowMs) {
        boolean reachable = isReachable(nowMs);
        // A follower that was away, or too slow, starts over with the newest.
        if (snapshot == null
                || snapshot.snapshotIndex()
                        < (reachable ? log.startIndex() : log.newestSnapshot().getIndex())) {
            snapshot = new SnapshotSender(replica, log, outbox, timing);
            inFlight.clear();
        }
        if (reachable) {
            snapshot.sendIfDue(nowMs);
        }
    }

    private boolean wantsReply(long round, long nowMs) {
        return round > sentRound || nowMs >= heartbeatAtMs;
    }

    private void send(List<Entry> entries, long round, long nowMs) {
        var append = Append.newBuilder()
                .addAllEntries(entries)
                .setCommitIndex(log.commitIndex())
                .setReadRound(round);
        // During a snapshot the position is left at 0, which every log matches.
        if (snapshot == null) {
            append.setPreviousIndex(nextIndex - 1).setPreviousTerm(log.termAt(nextIndex - 1));
        }
        if (wantsReply(round, nowMs)) {
            append.setReplyNow(true);
            sentRound = round;
            heartbeatAtMs = nowMs + timing.heartbeatMs();
        }
        sentCommitIndex = log.commitIndex();
        outbox.send(replica, PeerMessage.newBuilder().setAppend(append));
    }
}
