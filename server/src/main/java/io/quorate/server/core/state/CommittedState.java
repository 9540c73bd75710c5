package io.quorate.server.core.state;

import static com.google.common.base.Verify.verify;

import com.google.protobuf.ByteString;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.Messages;
import io.quorate.proto.log.Batch;
import io.quorate.proto.raft.Entry;
import io.quorate.raft.state.LogView;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The image and receipts at the last applied entry: the only state that a node ever shows. */
public final class CommittedState {
    /** Keeps one turn short, so that a node that is catching up still answers its peers. */
    private static final int APPLY_BYTES = 512 << 10;

    /** An entry that this node proposed, with the image that it leads to. */
    private record Proposed(long index, long term, Batch batch, MetadataImage image) {}

    private final LogView log;
    private final Deque<Proposed> proposed = new ArrayDeque<>();
    private MetadataImage image = MetadataImage.EMPTY;
    private Receipts receipts = new Receipts();
    private @Nullable MetadataImage marked;
    private long appliedIndex;
    private long unsnapshottedBytes;
    private long unsnapshottedSinceMs;

    public CommittedState(LogView log) {
        this.log = log;
    }

    public MetadataImage image() {
        return image;
    }

    public Receipts receipts() {
        return receipts;
    }

    public long appliedIndex() {
        return appliedIndex;
    }

    /** Whether the log starts beyond this state, which must therefore be replaced from a snapshot. */
    public boolean isOutrun() {
        return appliedIndex < log.startIndex();
    }

    public boolean canAdvance() {
        return appliedIndex < log.commitIndex() && !isOutrun();
    }

    /** Spares the replay of an entry that this node proposed, should it commit. */
    public void expect(long index, long term, Batch batch, MetadataImage after) {
        proposed.add(new Proposed(index, term, batch, after));
    }

    /** Applies a bounded share of what is committed. */
    public void advance() {
        if (canAdvance()) {
            log.entries(appliedIndex + 1, log.commitIndex(), APPLY_BYTES).forEach(this::apply);
        }
    }

    private void apply(Entry entry) {
        appliedIndex = entry.getIndex();
        Proposed own = proposed.peek();
        if (own != null && own.term() < entry.getTerm()) {
            // They were overwritten.
            proposed.clear();
            own = null;
        }
        if (!entry.hasData()) {
            return;
        }
        Batch batch;
        if (own != null && own.index() == entry.getIndex()) {
            batch = proposed.remove().batch();
            image = own.image();
        } else {
            batch = Messages.parse(Batch.parser(), entry.getData());
            image = image.apply(batch, entry.getTerm());
        }
        receipts.replay(batch);
        marked = batch.getRecords(0).hasMarker() ? image : marked;
        if (unsnapshottedBytes == 0) {
            unsnapshottedSinceMs = batch.getTimestampMs();
        }
        unsnapshottedBytes += entry.getSerializedSize();
    }

    /** The image at the latest marker, once. */
    public @Nullable MetadataImage takeMarkedImage() {
        MetadataImage taken = marked;
        marked = null;
        return taken;
    }

    long unsnapshottedBytes() {
        return unsnapshottedBytes;
    }

    /** The timestamp of the first batch that no snapshot covers. */
    long unsnapshottedSinceMs() {
        return unsnapshottedSinceMs;
    }

    Iterable<ByteString> takeSnapshot() {
        unsnapshottedBytes = 0;
        return new SnapshotContent(image, receipts).encode();
    }

    void restore(long index, SnapshotContent content) {
        verify(index > appliedIndex, "a snapshot at %s would undo entries through %s", index, appliedIndex);
        appliedIndex = index;
        image = content.image();
        receipts = content.receipts();
        unsnapshottedBytes = 0;
        proposed.clear();
    }
}
