package io.quorate.monitor;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Those who ask while an answer is awaited share it, so however many requests come, they queue no work. */
final class Question<T> {
    private final Supplier<CompletableFuture<T>> source;
    private @Nullable CompletableFuture<T> latest;

    Question(Supplier<CompletableFuture<T>> source) {
        this.source = source;
    }

    synchronized CompletableFuture<T> ask() {
        if (latest == null || latest.isDone()) {
            latest = source.get();
        }
        return latest;
    }
}
