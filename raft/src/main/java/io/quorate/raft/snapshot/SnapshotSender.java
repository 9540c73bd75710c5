package io.quorate.raft.snapshot;

import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.proto.raft.SnapshotPart;
import io.quorate.proto.raft.SnapshotPartReply;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.RaftLog;
import io.quorate.raft.state.Timing;

/** One transfer to one follower. It ends when the follower reports a log that reaches the leader's. */
public final class SnapshotSender {
    private final Replica follower;
    private final SnapshotMeta snapshot;
    private final RaftLog log;
    private final Outbox outbox;
    private final Timing timing;
    private int nextChunk;
    private long sendAtMs;

    public SnapshotSender(Replica follower, RaftLog log, Outbox outbox, Timing timing) {
        this.follower = follower;
        this.snapshot = log.newestSnapshot();
        this.log = log;
        this.outbox = outbox;
        this.timing = timing;
    }

    public long snapshotIndex() {
        return snapshot.getIndex();
    }

    /** Returns whether the follower wants another chunk than before. */
    public boolean onReply(SnapshotPartReply reply) {
        boolean news = reply.getSnapshotIndex() == snapshot.getIndex()
                && reply.getNextChunk() != nextChunk
                && reply.getNextChunk() < snapshot.getChunksCount();
        if (news) {
            nextChunk = reply.getNextChunk();
            sendAtMs = 0;
        }
        return news;
    }

    /** Sends the chunk that the follower wants, and again if no reply comes. */
    public void sendIfDue(long nowMs) {
        if (nowMs < sendAtMs) {
            return;
        }
        sendAtMs = nowMs + timing.electionMs();
        var part = SnapshotPart.newBuilder()
                .setSnapshot(snapshot)
                .setChunk(nextChunk)
                .setData(log.chunk(snapshot, nextChunk));
        outbox.send(follower, PeerMessage.newBuilder().setSnapshotPart(part));
    }
}
