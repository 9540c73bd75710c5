package io.quorate.kafka.log;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.quorate.metadata.MetadataImage;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The snapshots on offer. Brokers share them, so that one that times out while a large one is measured finds it ready. */
public final class Snapshots {
    private static final Duration KEPT_UNUSED = Duration.ofSeconds(30);

    private final Cache<Long, Snapshot> byEndOffset =
            CacheBuilder.newBuilder().expireAfterAccess(KEPT_UNUSED).build();
    private final Executor workers;
    private long newestEndOffset;

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the thread.
    public Snapshots(ScheduledExecutorService thread, Executor workers) {
        this.workers = workers;
        thread.scheduleWithFixedDelay(
                byEndOffset::cleanUp, KEPT_UNUSED.toSeconds(), KEPT_UNUSED.toSeconds(), TimeUnit.SECONDS);
    }

    /** One that ends beyond that offset, as the current image does. */
    Snapshot beyond(long offset, MetadataImage current) {
        Snapshot snapshot = newestEndOffset > offset ? endingAt(newestEndOffset) : null;
        if (snapshot == null || snapshot.size().isCompletedExceptionally()) {
            snapshot = Snapshot.of(current, workers);
            newestEndOffset = snapshot.endOffset();
            byEndOffset.put(newestEndOffset, snapshot);
        }
        return snapshot;
    }

    @Nullable
    Snapshot endingAt(long endOffset) {
        return byEndOffset.getIfPresent(endOffset);
    }
}
