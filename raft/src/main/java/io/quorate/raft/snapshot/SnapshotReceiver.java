package io.quorate.raft.snapshot;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.proto.raft.SnapshotPart;
import io.quorate.proto.raft.SnapshotPartReply;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.RaftLog;
import io.quorate.raft.state.WriteQueue;
import io.quorate.raft.store.Chunks;
import io.quorate.raft.store.StoreChange;
import org.jspecify.annotations.Nullable;

/** Stages a leader's snapshot, and installs it once it is whole. */
public final class SnapshotReceiver {
    private final RaftLog log;
    private final WriteQueue writes;
    private final Outbox outbox;

    // Chunks are told apart by the whole description, checksums included, so those of two transfers never mix.
    private @Nullable SnapshotMeta staging;
    private int nextChunk;
    private long lastChunkWrite;
    private @Nullable Replica owedReply;

    public SnapshotReceiver(RaftLog log, WriteQueue writes, Outbox outbox) {
        this.log = log;
        this.writes = writes;
        this.outbox = outbox;
    }

    public boolean isStaging() {
        return staging != null;
    }

    /** Takes one chunk, and returns whether the log now reaches the snapshot's end. */
    public boolean onPart(Replica leader, SnapshotPart part) {
        SnapshotMeta snapshot = part.getSnapshot();
        if (log.matches(snapshot.getIndex(), snapshot.getTerm())) {
            // Installing would drop later entries, which we may have acknowledged.
            return true;
        }
        if (!snapshot.equals(staging)) {
            staging = snapshot;
            nextChunk = 0;
        }
        if (part.getChunk() == nextChunk && Chunks.matches(snapshot, nextChunk, part.getData())) {
            lastChunkWrite = writes.add(new StoreChange.StageChunk(nextChunk++, part.getData()));
        }
        if (nextChunk < snapshot.getChunksCount()) {
            owedReply = leader;
            return false;
        }
        log.install(snapshot);
        staging = null;
        owedReply = null;
        return true;
    }

    public void abandon() {
        if (staging != null) {
            // Starting afresh with nothing frees the disk space.
            writes.add(new StoreChange.StageChunk(0, ByteString.EMPTY));
            staging = null;
            owedReply = null;
        }
    }

    /** Asks for the next chunk once the last has left memory. */
    public void flush() {
        if (staging == null) {
            return;
        }
        if (staging.getIndex() <= log.commitIndex()) {
            // The log got there first.
            abandon();
        } else if (owedReply != null && writes.isDurable(lastChunkWrite)) {
            var reply = SnapshotPartReply.newBuilder()
                    .setSnapshotIndex(staging.getIndex())
                    .setNextChunk(nextChunk);
            outbox.send(owedReply, PeerMessage.newBuilder().setSnapshotPartReply(reply));
            owedReply = null;
        }
    }
}
