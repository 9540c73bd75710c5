package io.quorate.server.core.state;

import io.quorate.metadata.Changes;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.raft.state.LogView;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Reads the committed log as typed changes. Records are deltas and a change carries its new value, so the cursor holds
 * the image at its position, and gets there by replaying from an older one.
 */
public final class ChangeCursor {
    /** What came of one bounded piece of work. */
    public sealed interface Step {}

    /** One batch, or a whole image. The heading has everything but the changes. */
    public record Changed(ChangeBatch heading, Iterator<Change> changes) implements Step {}

    /** A batch from before the position was replayed. */
    public record Seeking() implements Step {}

    /** The log starts after {@code startOffset}, which is past the position. */
    public record Trimmed(long startOffset) implements Step {}

    private enum Start {
        OFFSET,
        NOW,
        IMAGE
    }

    private final Timeline timeline;
    private final LogView log;
    private final CommittedState state;
    private final Deque<CommittedBatch> unread = new ArrayDeque<>();
    private Start start;
    private long offset;
    private @Nullable MetadataImage image;
    private @Nullable LogCursor batches;

    private ChangeCursor(Timeline timeline, LogView log, CommittedState state, Start start, long offset) {
        this.timeline = timeline;
        this.log = log;
        this.state = state;
        this.start = start;
        this.offset = offset;
    }

    static ChangeCursor after(Timeline timeline, LogView log, CommittedState state, long offset) {
        return new ChangeCursor(timeline, log, state, Start.OFFSET, offset);
    }

    static ChangeCursor fromNow(Timeline timeline, LogView log, CommittedState state, boolean withImage) {
        return new ChangeCursor(timeline, log, state, withImage ? Start.IMAGE : Start.NOW, -1);
    }

    /** Everything through this offset has been returned. */
    public long offset() {
        return offset;
    }

    /** Whether the cursor has found its position in this node's log. */
    public boolean isPositioned() {
        return image != null;
    }

    /** Skips to the current image, which the next step returns. */
    public void reload() {
        start = Start.IMAGE;
    }

    /** Lets go of everything but the position. */
    public void rest() {
        image = null;
        batches = null;
        unread.clear();
    }

    /** Returns null if there is nothing to do until the log advances or a snapshot has loaded. */
    public @Nullable Step next() {
        MetadataImage current = state.image();
        if (state.isOutrun() || current.offset() < Math.max(offset, 0)) {
            return null;
        }
        if (start != Start.OFFSET || current.offset() == offset) {
            return jumpTo(current);
        }
        if (image == null) {
            long startOffset = timeline.startOffset();
            if (offset < startOffset) {
                return new Trimmed(startOffset);
            }
            image = timeline.imageAtOrBefore(offset);
        }
        return image == null ? null : replayOne(image);
    }

    /** Takes the node's own image in place of a private one, so that the two do not drift apart in memory. */
    private @Nullable Step jumpTo(MetadataImage current) {
        boolean withImage = start == Start.IMAGE;
        if (offset != current.offset() || !unread.isEmpty() || (image != null && image.offset() != offset)) {
            rest();
        }
        start = Start.OFFSET;
        image = current;
        offset = current.offset();
        return withImage ? new Changed(heading(ChangeBatch.Kind.IMAGE, current), Changes.ofImage(current)) : null;
    }

    private Step replayOne(MetadataImage before) {
        if (unread.isEmpty()) {
            batches = batches == null ? new LogCursor(log, state, before.offset()) : batches;
            if (!(batches.next() instanceof LogCursor.Batches read)) {
                // Trimmed meanwhile. The position itself may still be in the log, after a newer snapshot.
                rest();
                return new Seeking();
            }
            unread.addAll(read.batches());
        }
        Timeline.Replayed replayed = timeline.replay(before, unread.remove());
        MetadataImage after = replayed.after();
        image = after;
        if (after.offset() <= offset) {
            return new Seeking();
        }
        offset = after.offset();
        return new Changed(
                heading(ChangeBatch.Kind.CHANGES, after),
                replayed.changes().get().iterator());
    }

    private static ChangeBatch heading(ChangeBatch.Kind kind, MetadataImage at) {
        return ChangeBatch.newBuilder()
                .setKind(kind)
                .setOffset(at.offset())
                .setTimestampMs(at.timestampMs())
                .build();
    }
}
