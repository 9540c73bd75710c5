package io.quorate.server.core.state;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.quorate.metadata.Changes;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.Messages;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.log.Batch;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.state.LogView;
import io.quorate.transport.Ticker;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The past, for readers that need more than the log's bytes: older images to replay from, and replays that they share. */
public final class Timeline {
    private static final long CHECKPOINT_EVERY_MS = 1000;

    /** Long enough for a watcher to come back from a failover. Until then an image pins what has changed since. */
    private static final long CHECKPOINT_LIFE_MS = 15_000;

    private static final int SHARED_REPLAY_BYTES = 512 << 10;

    private record Checkpoint(MetadataImage image, long expiresAtMs) {}

    record Replayed(MetadataImage after, Supplier<List<Change>> changes, int bytes) {}

    private final LogView log;
    private final CommittedState state;
    private final Snapshots snapshots;
    private final Ticker clock;
    private final NavigableMap<Long, Checkpoint> checkpoints = new TreeMap<>();

    /** By the offset before the batch, oldest first. Watchers that keep up all want the same few. */
    private final Map<Long, Replayed> replays = new LinkedHashMap<>();

    private long replayBytes;
    private long checkpointAtMs;
    private boolean loading;
    private long loads;

    public Timeline(LogView log, CommittedState state, Snapshots snapshots, Ticker clock) {
        this.log = log;
        this.state = state;
        this.snapshots = snapshots;
        this.clock = clock;
    }

    /** A reader of the log's own bytes. One that starts from nothing is better off with the image. */
    public LogCursor follow(long offset) {
        return offset < 0 ? LogCursor.fromImage(log, state) : new LogCursor(log, state, offset);
    }

    LogCursor batchesAfter(long offset) {
        return new LogCursor(log, state, offset);
    }

    public ChangeCursor after(long offset) {
        return ChangeCursor.after(this, log, state, offset);
    }

    public ChangeCursor fromNow(boolean withImage) {
        return ChangeCursor.fromNow(this, log, state, withImage);
    }

    /** Changes whenever a cursor that had nothing to do may have something. */
    public long version() {
        return state.appliedIndex() + loads;
    }

    /** How many loads of a snapshot have ended. */
    public long loads() {
        return loads;
    }

    public void tick(long nowMs) {
        if (nowMs < checkpointAtMs) {
            return;
        }
        checkpointAtMs = nowMs + CHECKPOINT_EVERY_MS;
        checkpoints.values().removeIf(checkpoint -> checkpoint.expiresAtMs() <= nowMs);
        keep(state.image());
        replays.clear();
        replayBytes = 0;
    }

    private void keep(MetadataImage image) {
        checkpoints.put(image.offset(), new Checkpoint(image, clock.nowMs() + CHECKPOINT_LIFE_MS));
    }

    /** The offset that the log starts after. */
    long startOffset() {
        return offsetAt(log.startIndex());
    }

    /** The nearest image from which the log leads to that offset, or null while a snapshot is being loaded for one. */
    @Nullable
    MetadataImage imageAtOrBefore(long offset) {
        SnapshotMeta base = Lists.reverse(log.snapshots()).stream()
                .filter(snapshot -> offsetAt(snapshot.getIndex()) <= offset)
                .findFirst()
                .orElse(null);
        Map.Entry<Long, Checkpoint> kept = checkpoints.floorEntry(offset);
        if (kept != null && (base == null || kept.getKey() >= offsetAt(base.getIndex()))) {
            return kept.getValue().image();
        }
        if (base == null) {
            return MetadataImage.EMPTY;
        }
        if (!loading) {
            loading = true;
            snapshots.read(base, loaded -> {
                loaded.ifPresent(content -> keep(content.image()));
                loading = false;
                loads++;
            });
        }
        return null;
    }

    Replayed replay(MetadataImage before, CommittedBatch committed) {
        Replayed replayed = replays.get(before.offset());
        if (replayed != null) {
            return replayed;
        }
        for (Iterator<Replayed> oldest = replays.values().iterator();
                replayBytes > SHARED_REPLAY_BYTES;
                oldest.remove()) {
            replayBytes -= oldest.next().bytes();
        }
        Batch batch = Messages.parse(Batch.parser(), committed.getBatch());
        MetadataImage after = before.apply(batch, committed.getTerm());
        replayed = new Replayed(
                after,
                Suppliers.memoize(() -> Changes.of(before, batch, after)),
                committed.getBatch().size());
        replays.put(before.offset(), replayed);
        replayBytes += replayed.bytes();
        return replayed;
    }

    private long offsetAt(long index) {
        return LogCursor.baseOffsetFrom(log, state, index + 1) - 1;
    }
}
