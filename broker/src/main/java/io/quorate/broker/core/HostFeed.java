package io.quorate.broker.core;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.broker.host.PartitionId;
import io.quorate.client.core.Lineage;
import io.quorate.metadata.MetadataDelta;
import io.quorate.metadata.MetadataImage;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Turn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the host up to the cache, a round at a time. Each round goes straight to the latest image, so a slow host costs
 * two images and one {@link News}.
 */
final class HostFeed {
    private static final Logger LOG = LoggerFactory.getLogger(HostFeed.class);

    private final int brokerId;
    private final HostThread thread;
    private final Briefer briefer;
    private final Custody custody;
    private final Runnable onProgress;
    private final Turn turn;
    private final Queue<IsrReporter.Outcome> outcomes = new ArrayDeque<>();
    private MetadataImage latest = MetadataImage.EMPTY;
    private @Nullable Lineage lineage;
    private boolean registered;
    private News news;
    private long toldOffset = -1;
    private boolean busy;

    /** Set after a callback has blocked: the host must hear what became of its partitions before the broker returns. */
    private boolean behind;

    private @Nullable Consumer<Boolean> onFlushed;

    /** The round before the flush has begun, so a log that never rests cannot put the flush off. */
    private boolean lastRoundBegun;

    HostFeed(
            int brokerId,
            HostThread thread,
            Briefer briefer,
            Custody custody,
            Scheduler scheduler,
            Runnable onProgress) {
        this.brokerId = brokerId;
        this.news = News.ofEverything(brokerId);
        this.thread = thread;
        this.briefer = briefer;
        this.custody = custody;
        this.onProgress = onProgress;
        this.turn = new Turn(scheduler, this::beginRound);
    }

    /** The offset through which the host has been told everything. */
    long toldOffset() {
        return toldOffset;
    }

    boolean needsFence() {
        return behind;
    }

    /** Takes each image from the one that first holds this process's registration. */
    void onChange(MetadataImage image, MetadataDelta delta, Lineage lineage, boolean registered) {
        if (this.lineage != null && !this.lineage.history().equals(lineage.history())) {
            news.addEverything();
        }
        this.lineage = lineage;
        latest = image;
        this.registered = registered;
        news.add(delta);
        turn.request();
    }

    void onOutcome(IsrReporter.Outcome outcome) {
        outcomes.add(outcome);
        turn.request();
    }

    /** Has the host hear the last news and flush, and reports whether its data is safe. It never is if the host blocks. */
    void finish(Consumer<Boolean> done) {
        onFlushed = done;
        turn.request();
    }

    void tick() {
        thread.tick();
        behind |= thread.isBlocked();
        if (thread.isBlocked()) {
            flushed(false);
        }
    }

    private void beginRound() {
        if (busy) {
            return;
        }
        var settled = new ArrayList<LedPartition>();
        while (!outcomes.isEmpty() && outcomes.element().offset() <= latest.offset()) {
            settled.addAll(outcomes.remove().proposers());
        }
        if (!lastRoundBegun && (latest.offset() > toldOffset || !settled.isEmpty())) {
            brief(settled);
        } else if (onFlushed != null) {
            busy = true;
            var safe = new AtomicBoolean();
            thread.run(() -> safe.set(briefer.flush()), () -> flushed(safe.get()));
        }
    }

    private void brief(List<LedPartition> settled) {
        Set<PartitionId> orphans = custody.orphansIn(latest, verifyNotNull(lineage), news, briefer::holdings);
        var round = new Briefer.Round(latest, registered, news, settled, orphans);
        news = new News(brokerId);
        busy = true;
        lastRoundBegun = onFlushed != null;
        thread.run(() -> briefer.brief(round), () -> {
            busy = false;
            toldOffset = round.image().offset();
            boolean wasBehind = behind;
            behind = thread.isBlocked() && toldOffset < latest.offset();
            if (wasBehind && !behind) {
                LOG.info("The host has caught up, at offset {}", toldOffset);
            }
            onProgress.run();
            beginRound();
        });
    }

    private void flushed(boolean safe) {
        Consumer<Boolean> done = onFlushed;
        onFlushed = null;
        if (done != null) {
            done.accept(safe);
        }
    }
}
