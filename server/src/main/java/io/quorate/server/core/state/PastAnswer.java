package io.quorate.server.core.state;

import com.google.common.collect.ImmutableSet;
import io.quorate.metadata.Chronicle;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.Excerpt;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Queries;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.access.Visibility;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.PastChange;
import io.quorate.proto.api.PastChanges;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicDescriptions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An answer from the log. Each part replays one slice of it, so a long log holds nothing else up, and its reader sees progress. */
public abstract class PastAnswer implements Iterator<Answer> {
    private static final int MAX_NAMES = 100;
    private static final int PART_BYTES = 512 << 10;

    private final LogCursor cursor;
    final long throughOffset;

    private PastAnswer(LogCursor cursor, long throughOffset) {
        this.cursor = cursor;
        this.throughOffset = throughOffset;
    }

    public static boolean isNeededFor(Read read) {
        return read.hasListHistory() || read.getDescribeTopics().hasAt();
    }

    /** Null while a snapshot is being loaded to start from. */
    public static @Nullable Iterator<Answer> to(
            Read read, Timeline timeline, long currentOffset, Visibility visibility, int servedBy) {
        long startOffset = timeline.startOffset();
        ListHistory history = read.getListHistory();
        long offset = read.hasListHistory()
                ? Math.clamp(history.hasAfterOffset() ? history.getAfterOffset() : -1, startOffset, currentOffset)
                : checked(read.getDescribeTopics(), startOffset, currentOffset);
        MetadataImage base = timeline.imageAtOrBefore(offset);
        if (base == null) {
            return null;
        }
        LogCursor cursor = timeline.batchesAfter(base.offset());
        return read.hasListHistory()
                ? new OfHistory(cursor, currentOffset, offset, new Chronicle(base, history, visibility::filter))
                : new OfTopics(cursor, offset, base, read, servedBy);
    }

    private static long checked(DescribeTopics query, long startOffset, long currentOffset) {
        if (query.getNamesCount() > MAX_NAMES) {
            throw new Refusal(
                    Reason.POLICY_VIOLATION,
                    "A read of the past names at most " + MAX_NAMES + " topics. Split it into several.");
        }
        if (query.getAt() < Math.max(0, startOffset) || query.getAt() > currentOffset) {
            throw new Refusal(
                    Reason.OFFSET_OUT_OF_RANGE,
                    "The log reaches from offset %d to %d. Give one of those."
                            .formatted(Math.max(0, startOffset), currentOffset));
        }
        return query.getAt();
    }

    final boolean isRead() {
        return cursor.offset() >= throughOffset;
    }

    final List<CommittedBatch> nextSlice() {
        if (isRead()) {
            return List.of();
        }
        if (cursor.next() instanceof LogCursor.Batches slice) {
            return slice.batches();
        }
        throw new Refusal(Reason.OFFSET_OUT_OF_RANGE, "The log was trimmed while it was being read. Ask again.");
    }

    private static final class OfHistory extends PastAnswer {
        private final long completeAfter;
        private final Chronicle chronicle;
        private final Deque<PastChange> found = new ArrayDeque<>();

        OfHistory(LogCursor cursor, long throughOffset, long completeAfter, Chronicle chronicle) {
            super(cursor, throughOffset);
            this.completeAfter = completeAfter;
            this.chronicle = chronicle;
        }

        @Override
        public boolean hasNext() {
            return !isRead() || !found.isEmpty();
        }

        @Override
        public Answer next() {
            if (found.isEmpty()) {
                nextSlice().forEach(batch -> chronicle.read(batch, throughOffset, found::add));
            }
            var part = PastChanges.newBuilder().setOffset(throughOffset).setCompleteAfter(completeAfter);
            for (int bytes = 0; bytes < PART_BYTES && !found.isEmpty(); ) {
                bytes += found.element().getSerializedSize();
                part.addChanges(found.remove());
            }
            return Answer.newBuilder().setPastChanges(part).build();
        }
    }

    private static final class OfTopics extends PastAnswer {
        private final Excerpt excerpt;
        private final Read read;
        private final int servedBy;
        private @Nullable Iterator<Answer> parts;

        OfTopics(LogCursor cursor, long offset, MetadataImage base, Read read, int servedBy) {
            super(cursor, offset);
            this.excerpt = new Excerpt(
                    base,
                    read.getDescribeTopics().getNamesList().stream()
                            .map(ConfigResources::topic)
                            .collect(ImmutableSet.toImmutableSet()));
            this.read = read;
            this.servedBy = servedBy;
        }

        @Override
        public boolean hasNext() {
            return parts == null || parts.hasNext();
        }

        @Override
        public Answer next() {
            nextSlice().forEach(batch -> excerpt.advance(batch, throughOffset));
            if (!isRead()) {
                return Answer.newBuilder()
                        .setTopicDescriptions(TopicDescriptions.newBuilder().setOffset(throughOffset))
                        .build();
            }
            parts = parts == null ? Queries.answer(excerpt.imageAt(throughOffset), read, servedBy) : parts;
            return parts.next();
        }
    }
}
