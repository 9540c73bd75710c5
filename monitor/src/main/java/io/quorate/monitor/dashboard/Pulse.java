package io.quorate.monitor.dashboard;

import com.google.common.collect.EvictingQueue;
import io.micrometer.core.instrument.Timer;
import io.quorate.metadata.MetadataImage;
import io.quorate.monitor.metrics.WorkMeters;
import io.quorate.server.core.LocalFront;
import io.quorate.server.core.observe.Vitals;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Once a second, notes the rate and latency of writes and reads the log's news, so that a page that opens has a past to show. */
final class Pulse {
    private static final Logger LOG = LoggerFactory.getLogger(Pulse.class);
    private static final int MAX_SAMPLES = 120;

    /** The latencies are means, and null for a second with none. Only the leader commits. */
    record Sample(
            double recordsPerSecond,
            @Nullable Double commitMs,
            @Nullable Double syncMs) {}

    private static final class Mean {
        private final Timer timer;
        private long count;
        private double totalMs;

        Mean(Timer timer) {
            this.timer = timer;
        }

        @Nullable
        Double sinceLast() {
            long added = timer.count() - count;
            double addedMs = timer.totalTime(TimeUnit.MILLISECONDS) - totalMs;
            count += added;
            totalMs += addedMs;
            return added == 0 ? null : addedMs / added;
        }
    }

    private final Supplier<CompletableFuture<Optional<Vitals>>> reading;
    private final ScheduledExecutorService worker;
    private final Mean commits;
    private final Mean syncs;
    private final Feed feed;
    private final Queue<Sample> samples = EvictingQueue.create(MAX_SAMPLES);
    private long offset = -1;
    private long sampledAtNanos;
    private CompletableFuture<Void> beat = CompletableFuture.completedFuture(null);

    Pulse(
            Supplier<CompletableFuture<Optional<Vitals>>> reading,
            LocalFront front,
            WorkMeters meters,
            ScheduledExecutorService worker) {
        this.reading = reading;
        this.worker = worker;
        commits = new Mean(meters.commits());
        syncs = new Mean(meters.syncs());
        feed = new Feed(front, worker);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the worker.
    void start() {
        worker.scheduleWithFixedDelay(this::beatUnlessBusy, 0, 1, TimeUnit.SECONDS);
    }

    private void beatUnlessBusy() {
        if (beat.isDone()) {
            beat = reading.get()
                    .thenComposeAsync(
                            vitals -> vitals.map(read -> note(read.image()))
                                    .orElse(CompletableFuture.completedFuture(null)),
                            worker)
                    .exceptionally(bug -> {
                        if (!worker.isShutdown()) {
                            LOG.error("The dashboard hit a bug", bug);
                        }
                        return null;
                    });
        }
    }

    private CompletableFuture<Void> note(MetadataImage image) {
        long nowNanos = System.nanoTime();
        var sample = new Sample(
                (image.offset() - offset) * 1e9 / (nowNanos - sampledAtNanos), commits.sinceLast(), syncs.sinceLast());
        if (offset >= 0) {
            samples.add(sample);
        }
        offset = image.offset();
        sampledAtNanos = nowNanos;
        return feed.catchUpTo(image);
    }

    List<Sample> samples() {
        return List.copyOf(samples);
    }

    Feed feed() {
        return feed;
    }
}
