package io.quorate.monitor.dashboard;

import com.google.common.base.Ascii;
import com.google.common.collect.EvictingQueue;
import io.quorate.metadata.Changes;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Words;
import io.quorate.metadata.access.Visibility;
import io.quorate.proto.Messages;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.log.Batch;
import io.quorate.server.core.LocalFront;
import io.quorate.server.core.state.LogCursor;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The latest changes. It replays the log against an image of its own, and skips what comes faster than anyone could read. */
final class Feed {
    private static final int MAX_ENTRIES = 200;
    private static final int MAX_REPLAYED_RECORDS = 12_000;
    private static final int MAX_LISTED_RECORDS = 3_000;
    private static final int MAX_CHANGES_PER_BATCH = 3;
    private static final int MAX_TEXT_CHARS = 300;

    /** @param subject as much of the change as says who may see it, or null if anyone may */
    private record Entry(Row row, @Nullable Change subject) {}

    record Row(long offset, long timeMs, String principal, String type, String text) {}

    private final LocalFront front;
    private final Executor worker;
    private final Queue<Entry> entries = EvictingQueue.create(MAX_ENTRIES);
    private MetadataImage image = MetadataImage.EMPTY;
    private long unlisted;

    Feed(LocalFront front, Executor worker) {
        this.front = front;
        this.worker = worker;
    }

    /** Newest first. */
    List<Row> rowsFor(Visibility visibility, int limit) {
        return List.copyOf(entries).reversed().stream()
                .filter(entry -> entry.subject() == null || visibility.filter(entry.subject()) != null)
                .limit(limit)
                .map(Entry::row)
                .toList();
    }

    CompletableFuture<Void> catchUpTo(MetadataImage current) {
        return readOn(front.follow(image.offset()), current);
    }

    private CompletableFuture<Void> readOn(LogCursor cursor, MetadataImage current) {
        if (image.offset() < 0
                || image.offset() >= current.offset()
                || current.offset() - image.offset() > MAX_REPLAYED_RECORDS) {
            skipTo(current);
            return CompletableFuture.completedFuture(null);
        }
        return front.read(cursor)
                .thenComposeAsync(
                        step -> {
                            if (step.orElse(null) instanceof LogCursor.Batches slice) {
                                slice.batches().forEach(batch -> replay(batch, current.offset()));
                            } else {
                                skipTo(current);
                            }
                            return readOn(cursor, current);
                        },
                        worker);
    }

    /** Also when nothing is skipped, as the node's own image shares its memory with the next. */
    private void skipTo(MetadataImage current) {
        unlisted += image.offset() < 0 ? 0 : current.offset() - image.offset();
        noteUnlisted(current);
        image = current;
    }

    private void noteUnlisted(MetadataImage at) {
        if (unlisted > 0) {
            add(at, "", "MANY_CHANGES", Words.count(unlisted, "record") + ", too many to list", null);
        }
        unlisted = 0;
    }

    private void replay(CommittedBatch committed, long throughOffset) {
        if (image.offset() >= throughOffset) {
            return;
        }
        MetadataImage before = image;
        Batch batch = Messages.parse(Batch.parser(), committed.getBatch());
        image = before.apply(batch, committed.getTerm());
        if (throughOffset - image.offset() > MAX_LISTED_RECORDS) {
            unlisted += batch.getRecordsCount();
            return;
        }
        noteUnlisted(before);
        List<Change> changes = Changes.of(before, batch, image);
        changes.stream()
                .limit(MAX_CHANGES_PER_BATCH)
                .forEach(change -> add(
                        image,
                        batch.getAuthor(),
                        change.getType().name(),
                        Words.of(change),
                        change.hasTopicInfo()
                                ? change.toBuilder()
                                        .setTopicInfo(TopicInfo.getDefaultInstance())
                                        .build()
                                : change));
        if (changes.size() > MAX_CHANGES_PER_BATCH) {
            add(
                    image,
                    "",
                    "MANY_CHANGES",
                    Words.count(changes.size() - MAX_CHANGES_PER_BATCH, "more change") + " at once",
                    null);
        }
    }

    private void add(MetadataImage at, String principal, String type, String text, @Nullable Change subject) {
        entries.add(new Entry(
                new Row(at.offset(), at.timestampMs(), principal, type, Ascii.truncate(text, MAX_TEXT_CHARS, "...")),
                subject));
    }
}
