package io.quorate.client;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.client.core.WatchFeed;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An open watch: whole batches in the order of the log, with no gap or repeat through reconnections and failovers.
 *
 * <p>A batch's {@linkplain ChangeBatch#getOffset offset} is where a later watch can resume. A program that falls behind
 * costs a few megabytes here, and fails with {@code OFFSET_OUT_OF_RANGE} only if the log is trimmed past it; one that
 * started from an image is given a new image instead.
 */
public final class ChangeStream implements AutoCloseable {
    private static final int PAUSE_ABOVE_BYTES = 2 << 20;

    /** Roughly what a batch costs in memory beside its encoded size. */
    private static final int BATCH_BYTES = 256;

    /** A batch, or the end. */
    private record Item(@Nullable ChangeBatch batch, Failure failure) {}

    private final ClientThread thread;
    private final CompletableFuture<ChangeStream> opened = new CompletableFuture<>();
    private final BlockingQueue<Item> items = new LinkedBlockingQueue<>();
    private final AtomicLong bufferedBytes = new AtomicLong();
    private boolean paused;
    private @Nullable WatchFeed feed;

    private ChangeStream(ClientThread thread) {
        this.thread = thread;
    }

    static CompletableFuture<ChangeStream> open(ClientThread thread, Watch watch) {
        var stream = new ChangeStream(thread);
        WatchFeed.Sink sink = stream.new Sink();
        thread.run(calls -> stream.feed = calls.watch(watch, sink), sink::onFailure);
        return stream.opened;
    }

    /**
     * Waits for the next batch.
     *
     * @throws QuorateException once the watch is over: its position was trimmed, no quorum could be found within the
     *     client's timeout, or it was closed
     */
    public ChangeBatch next() throws InterruptedException {
        thread.checkMayBlock();
        return unwrap(items.take());
    }

    /** Like {@link #next()}, but gives up after that long. */
    public Optional<ChangeBatch> next(Duration wait) throws InterruptedException {
        thread.checkMayBlock();
        return Optional.ofNullable(items.poll(wait.toNanos(), TimeUnit.NANOSECONDS))
                .map(this::unwrap);
    }

    private ChangeBatch unwrap(Item item) {
        ChangeBatch batch = item.batch();
        if (batch == null) {
            items.add(item);
            throw new QuorateException(item.failure());
        }
        long left = bufferedBytes.addAndGet(-cost(batch));
        if (left <= PAUSE_ABOVE_BYTES / 2 && left + cost(batch) > PAUSE_ABOVE_BYTES / 2) {
            thread.run(calls -> pauseIfBehind(), closed -> {});
        }
        return batch;
    }

    private void pauseIfBehind() {
        boolean behind = bufferedBytes.get() > (paused ? PAUSE_ABOVE_BYTES / 2 : PAUSE_ABOVE_BYTES);
        if (feed != null && behind != paused) {
            paused = behind;
            feed.pause(behind);
        }
    }

    private static long cost(ChangeBatch batch) {
        return (long) BATCH_BYTES + batch.getSerializedSize();
    }

    /** Ends the watch. What has already arrived can still be taken. */
    @Override
    public void close() {
        thread.run(calls -> verifyNotNull(feed).fail(Reason.QUORUM_UNAVAILABLE, "The watch was closed."), closed -> {});
    }

    private final class Sink implements WatchFeed.Sink {
        @Override
        public void onBatch(ChangeBatch batch) {
            bufferedBytes.addAndGet(cost(batch));
            items.add(new Item(batch, Failure.getDefaultInstance()));
            pauseIfBehind();
            opened.complete(ChangeStream.this);
        }

        @Override
        public void onFailure(Failure failure) {
            items.add(new Item(null, failure));
            opened.completeExceptionally(new QuorateException(failure));
        }
    }
}
