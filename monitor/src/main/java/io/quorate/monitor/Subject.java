package io.quorate.monitor;

import io.quorate.metadata.MetadataImage;
import io.quorate.monitor.metrics.Gauges;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A running controller or broker, as its monitor sees it. Every answer comes within the patience, even if it hangs.
 *
 * @param <T> a reading of its state
 */
final class Subject<T> {
    /**
     * The ways to a node. The first two complete on its thread.
     *
     * @param trustedImage the image whose ACLs say who may see what
     */
    record Taps<T>(
            Supplier<CompletableFuture<T>> reading,
            Supplier<CompletableFuture<Optional<String>>> whyNotReady,
            Function<T, MetadataImage> trustedImage,
            CompletableFuture<Void> stopped) {}

    private static final String STOPPED = "The node has stopped.";

    private final Taps<T> taps;
    private final Gauges<T> gauges;
    private final String silent;
    private final Question<Optional<T>> reading;
    private final Question<Optional<String>> whyNotReady;

    Subject(Taps<T> taps, Gauges<T> gauges, Duration patience) {
        this.taps = taps;
        this.gauges = gauges;
        long patienceMs = patience.toMillis();
        silent = "The node has not answered for %d ms.".formatted(patienceMs);
        reading = new Question<>(() -> taps.reading()
                .get()
                .thenApply(Optional::of)
                .completeOnTimeout(Optional.empty(), patienceMs, TimeUnit.MILLISECONDS));
        whyNotReady = new Question<>(() ->
                taps.whyNotReady().get().completeOnTimeout(Optional.of(silent), patienceMs, TimeUnit.MILLISECONDS));
    }

    CompletableFuture<Optional<String>> whyNotLive() {
        return read().thenApply(answer -> answer.isPresent()
                ? Optional.empty()
                : Optional.of(taps.stopped().isDone() ? STOPPED : silent));
    }

    CompletableFuture<Optional<String>> whyNotReady() {
        return taps.stopped().isDone() ? CompletableFuture.completedFuture(Optional.of(STOPPED)) : whyNotReady.ask();
    }

    /** Empty if the node does not answer. */
    CompletableFuture<Optional<MetadataImage>> trustedImage() {
        return read().thenApply(answer -> answer.map(taps.trustedImage()));
    }

    /** Sets the gauges, on that executor, and says whether the node answered. */
    CompletableFuture<Boolean> measure(Executor executor) {
        return read().thenApplyAsync(
                        answer -> {
                            gauges.show(answer.orElse(null));
                            return answer.isPresent();
                        },
                        executor);
    }

    /** Empty if the node does not answer. */
    CompletableFuture<Optional<T>> read() {
        return taps.stopped().isDone() ? CompletableFuture.completedFuture(Optional.empty()) : reading.ask();
    }
}
