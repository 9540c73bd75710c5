package io.quorate.raft.reads;

import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.ReadIndexReply;
import io.quorate.proto.raft.ReadIndexRequest;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.replication.Leader;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.RaftLog;
import io.quorate.raft.state.Timing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the index that reads must wait for. One question is out at a time, and it answers only the reads that arrived
 * before it was asked; those that arrive meanwhile share the next. Waiting reads outlast changes of leader.
 */
public final class Reads {
    /** A follower's question to the leader. */
    private record Question(long id, long ticket, long retryAtMs) {}

    /** A leader's question to its followers, for its own reads and for the questions that they asked. */
    private record Round(long number, long index, long ticket, Map<Replica, Long> askers) {}

    private final RaftLog log;
    private final Outbox outbox;
    private final Timing timing;
    private final RandomGenerator random;

    private long issuedTicket;
    private long grantedTicket;
    private final List<ReadGrant> grants = new ArrayList<>();
    private @Nullable Question question;
    private @Nullable Round round;
    private final Map<Replica, Long> askers = new LinkedHashMap<>();

    public Reads(RaftLog log, Outbox outbox, Timing timing, RandomGenerator random) {
        this.log = log;
        this.outbox = outbox;
        this.timing = timing;
        this.random = random;
    }

    public long issueTicket() {
        return ++issuedTicket;
    }

    public void leaderChanged() {
        question = null;
        round = null;
        askers.clear();
    }

    public void onRequest(Replica follower, ReadIndexRequest request) {
        askers.put(follower, request.getId());
    }

    public void onReply(ReadIndexReply reply) {
        if (question != null && question.id() == reply.getId()) {
            grant(question.ticket(), reply.getIndex());
            question = null;
        }
    }

    public void flushAsFollower(Replica leader, long nowMs) {
        if (issuedTicket == grantedTicket || (question != null && nowMs < question.retryAtMs())) {
            return;
        }
        // Random, so that the answer to an earlier question, even from before a restart, cannot pass for this one's.
        question = new Question(random.nextLong(), issuedTicket, nowMs + timing.electionMs());
        var request = ReadIndexRequest.newBuilder().setId(question.id());
        outbox.send(leader, PeerMessage.newBuilder().setReadIndexRequest(request));
    }

    public void flushAsLeader(Leader leader) {
        finishRound(leader);
        if (round == null && (issuedTicket > grantedTicket || !askers.isEmpty()) && leader.hasCommittedInTerm()) {
            round = new Round(leader.startReadRound(), log.commitIndex(), issuedTicket, new LinkedHashMap<>(askers));
            askers.clear();
            // A lone voter confirms by itself.
            finishRound(leader);
        }
    }

    private void finishRound(Leader leader) {
        Round finished = round;
        if (finished == null || !leader.isConfirmed(finished.number())) {
            return;
        }
        round = null;
        grant(finished.ticket(), finished.index());
        finished.askers().forEach((follower, id) -> {
            var reply = ReadIndexReply.newBuilder().setId(id).setIndex(finished.index());
            outbox.send(follower, PeerMessage.newBuilder().setReadIndexReply(reply));
        });
    }

    private void grant(long ticket, long index) {
        if (ticket > grantedTicket) {
            grantedTicket = ticket;
            grants.add(new ReadGrant(ticket, index));
        }
    }

    public List<ReadGrant> drain() {
        List<ReadGrant> drained = List.copyOf(grants);
        grants.clear();
        return drained;
    }
}
