package io.quorate.server.core.state;

import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.state.LogView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much log a node keeps, so that those who were away can resume from it. Whichever limit is reached first applies.
 * The log is cut only at snapshots, so it can run over by the distance between two.
 */
public record Retention(long maxAgeMs, long maxBytes) {
    private static final int SNAPSHOTS_PER_LOG = 8;

    /** A lull is used for a snapshot of far less log than that, so that a restart has little to replay. */
    private static final int SNAPSHOTS_PER_LOG_IN_LULLS = 64;

    private static final long LULL_MS = 1000;

    boolean isSnapshotDue(LogView log, CommittedState state, long wallClockMs) {
        long bytes = state.unsnapshottedBytes();
        boolean lull = wallClockMs - state.image().timestampMs() >= LULL_MS;
        long dueBytes = maxBytes / (lull ? SNAPSHOTS_PER_LOG_IN_LULLS : SNAPSHOTS_PER_LOG);
        // Never more snapshot than log, or a large image would be written over and over (thesis §5.1.2).
        return bytes > 0
                && ((bytes >= dueBytes && bytes >= newestSnapshotBytes(log))
                        || wallClockMs - state.unsnapshottedSinceMs() >= maxAgeMs / 2);
    }

    /**
     * The snapshot that the log should start from, or null if that is where it starts.
     *
     * @param neededIndex live followers still need what comes after this. It is kept up to twice the size limit, so that
     *     one that is catching up is not sent snapshot after snapshot.
     */
    @Nullable
    SnapshotMeta trimPoint(LogView log, CommittedState state, long neededIndex, long wallClockMs) {
        List<SnapshotMeta> kept = log.snapshots();
        List<SnapshotMeta> ahead = kept.subList(log.startIndex() == 0 ? 0 : 1, kept.size());
        long logBytes = state.unsnapshottedBytes();
        for (SnapshotMeta snapshot : ahead) {
            logBytes += snapshot.getLogBytes();
        }
        SnapshotMeta point = null;
        for (SnapshotMeta snapshot : ahead) {
            boolean expired = logBytes > maxBytes || wallClockMs - snapshot.getCreatedMs() >= maxAgeMs;
            if (!expired
                    || (snapshot.getIndex() > neededIndex
                            && logBytes / 2 <= Math.max(maxBytes, newestSnapshotBytes(log)))) {
                break;
            }
            point = snapshot;
            logBytes -= snapshot.getLogBytes();
        }
        return point;
    }

    private static long newestSnapshotBytes(LogView log) {
        return log.newestSnapshot().getChunksList().stream()
                .mapToLong(SnapshotMeta.Chunk::getSize)
                .sum();
    }
}
