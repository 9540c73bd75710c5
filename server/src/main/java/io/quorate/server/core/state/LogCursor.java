package io.quorate.server.core.state;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.log.Batch;
import io.quorate.proto.raft.Entry;
import io.quorate.raft.state.LogView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one reader of the committed log: from an offset to the batches after it or, if they are gone, to an image. */
public final class LogCursor {
    private static final int READ_BYTES = 256 << 10;
    private static final long UNLOCATED = 0;

    /** What follows the cursor's position. */
    public sealed interface Step {}

    /** Consecutive batches, in the bytes that the log holds. */
    public record Batches(List<CommittedBatch> batches) implements Step {}

    /** The log cannot take the reader on. This image is newer than its position, and the cursor goes on from there. */
    public record Image(MetadataImage image) implements Step {}

    private final LogView log;
    private final CommittedState state;
    private long offset;
    private boolean wantsImage;
    private long nextIndex = UNLOCATED;

    /** Starts after {@code offset}, which this node need not have reached. */
    LogCursor(LogView log, CommittedState state, long offset) {
        this.log = log;
        this.state = state;
        this.offset = offset;
    }

    static LogCursor fromImage(LogView log, CommittedState state) {
        var cursor = new LogCursor(log, state, -1);
        cursor.wantsImage = true;
        return cursor;
    }

    /** The last that has been returned. */
    long offset() {
        return offset;
    }

    /** Moves on, or returns null if this node has nothing newer yet. */
    public @Nullable Step next() {
        MetadataImage image = state.image();
        if (image.offset() <= offset || state.isOutrun()) {
            return null;
        }
        if (nextIndex <= log.startIndex()) {
            nextIndex = wantsImage ? UNLOCATED : locate(offset + 1);
            wantsImage = false;
        }
        if (nextIndex == UNLOCATED) {
            offset = image.offset();
            nextIndex = state.appliedIndex() + 1;
            return new Image(image);
        }
        var batches = new ArrayList<CommittedBatch>();
        while (batches.isEmpty()) {
            for (Entry entry : log.entries(nextIndex, state.appliedIndex(), READ_BYTES)) {
                nextIndex++;
                if (entry.hasData()) {
                    batches.add(CommittedBatch.newBuilder()
                            .setTerm(entry.getTerm())
                            .setBatch(entry.getData())
                            .build());
                }
            }
        }
        offset = baseOffsetFrom(log, state, nextIndex) - 1;
        return new Batches(batches);
    }

    /** An index from which the first batch starts at {@code baseOffset}, if the log has one. */
    private long locate(long baseOffset) {
        long low = log.startIndex() + 1;
        long high = state.appliedIndex();
        while (low <= high) {
            long middle = (low + high) >>> 1;
            long found = baseOffsetFrom(log, state, middle);
            if (found == baseOffset) {
                return middle;
            } else if (found < baseOffset) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return UNLOCATED;
    }

    /** The offset of the first record at or after that index. Raft's own entries take none. */
    static long baseOffsetFrom(LogView log, CommittedState state, long index) {
        for (long i = index; i <= state.appliedIndex(); i++) {
            Entry entry = log.entries(i, i, 1).get(0);
            if (entry.hasData()) {
                return baseOffsetOf(entry.getData());
            }
        }
        return state.image().offset() + 1;
    }

    /** Reads the first field alone, as a batch can hold thousands of records. It is left out if it is 0. */
    private static long baseOffsetOf(ByteString batch) {
        try {
            CodedInputStream fields = batch.newCodedInput();
            return WireFormat.getTagFieldNumber(fields.readTag()) == Batch.BASE_OFFSET_FIELD_NUMBER
                    ? fields.readInt64()
                    : 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
