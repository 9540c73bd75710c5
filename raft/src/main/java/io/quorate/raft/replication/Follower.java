package io.quorate.raft.replication;

import io.quorate.proto.raft.Append;
import io.quorate.proto.raft.AppendAccepted;
import io.quorate.proto.raft.AppendRejected;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.RaftLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receiving side. Messages reach it only from the current term's leader. */
public final class Follower {
    private final RaftLog log;
    private final Outbox outbox;
    private final Limits limits;

    private @Nullable Replica leader;

    /** How far the log is proven to equal this term's leader's. What lies beyond may be another term's leftovers. */
    private long matchedIndex;

    private long reportedDurableIndex;
    private long readRound;
    private boolean owesReply;

    public Follower(RaftLog log, Outbox outbox, Limits limits) {
        this.log = log;
        this.outbox = outbox;
        this.limits = limits;
    }

    public void termChanged() {
        leader = null;
        matchedIndex = 0;
        reportedDurableIndex = 0;
        readRound = 0;
        owesReply = false;
    }

    public void onAppend(Replica from, Append append) {
        readRound = Math.max(readRound, append.getReadRound());
        // While the disk is far behind, entries are dropped. The gap is reported only once there is room again,
        // or the leader would send the same entries over and over.
        boolean full = log.backlogBytes() > 4L * limits.inFlightBytes() && log.durableIndex() < log.lastIndex();
        if (log.matches(append.getPreviousIndex(), append.getPreviousTerm())) {
            accept(from, append, full ? List.of() : append.getEntriesList());
        } else if (full && append.getPreviousIndex() > log.lastIndex()) {
            leader = from;
        } else {
            reject(from, append);
            return;
        }
        owesReply |= append.getReplyNow();
    }

    private void accept(Replica from, Append append, List<Entry> entries) {
        int held = 0;
        while (held < entries.size()
                && log.matches(entries.get(held).getIndex(), entries.get(held).getTerm())) {
            held++;
        }
        if (held < entries.size()) {
            log.append(entries.subList(held, entries.size()));
        }
        matched(from, append.getPreviousIndex() + entries.size(), append.getCommitIndex());
    }

    /** The log reaches the end of the leader's snapshot, by an install or because it already did. */
    public void onSnapshotReached(Replica from, long index) {
        matched(from, index, index);
        owesReply = true;
    }

    private void matched(Replica from, long index, long leaderCommitIndex) {
        leader = from;
        matchedIndex = Math.max(Math.max(matchedIndex, index), log.commitIndex());
        log.commitTo(Math.min(leaderCommitIndex, matchedIndex));
    }

    /** Also teaches the leader of an older term about this one. */
    public void reject(Replica from, Append append) {
        long hint =
                Math.max(log.lastWithTermAtMost(append.getPreviousIndex(), append.getPreviousTerm()), log.startIndex());
        var rejected = AppendRejected.newBuilder()
                .setPreviousIndex(append.getPreviousIndex())
                .setHintIndex(hint)
                .setHintTerm(log.termAt(hint))
                .setReadRound(readRound);
        outbox.send(from, PeerMessage.newBuilder().setAppendRejected(rejected));
    }

    /** Acknowledges, in one message, all that has been synced since the last. */
    public void flush() {
        long durableIndex = Math.min(matchedIndex, log.durableIndex());
        if (leader == null || (!owesReply && durableIndex == reportedDurableIndex)) {
            return;
        }
        owesReply = false;
        reportedDurableIndex = durableIndex;
        var accepted = AppendAccepted.newBuilder()
                .setMatchedIndex(matchedIndex)
                .setDurableIndex(durableIndex)
                .setReadRound(readRound);
        outbox.send(leader, PeerMessage.newBuilder().setAppendAccepted(accepted));
    }
}
