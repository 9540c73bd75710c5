package io.quorate.kafka.node;

import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.History;
import io.quorate.server.core.LocalFront;
import io.quorate.server.core.Standing;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps the latest standing of the node, and wakes the fetches that wait for it to change. */
@SuppressWarnings("UndefinedEquals") // A future is equal only to itself, which is what the set needs.
public final class NodeWatch {
    private final ScheduledExecutorService thread;
    private final AtomicBoolean wakeQueued = new AtomicBoolean();
    private final Set<CompletableFuture<Void>> waiting = new LinkedHashSet<>();
    private volatile Standing standing =
            new Standing(History.getDefaultInstance(), Integer.MIN_VALUE, 0, -1, "", false, MetadataImage.EMPTY);

    public NodeWatch(LocalFront front, ScheduledExecutorService thread) {
        this.thread = thread;
        front.watch(this::changed);
    }

    /** On the node's thread. */
    private void changed(Standing now) {
        standing = now;
        if (wakeQueued.compareAndSet(false, true)) {
            hop(() -> {
                wakeQueued.set(false);
                List.copyOf(waiting).forEach(waiter -> waiter.complete(null));
            });
        }
    }

    /** Runs the task on the bridge's thread. Any thread may call this. */
    void hop(Runnable task) {
        try {
            thread.execute(task);
        } catch (RejectedExecutionException closed) {
            // The bridge has closed, and with it every connection that waited.
        }
    }

    Standing standing() {
        return standing;
    }

    /** Completes when the standing may have changed, or after that long. */
    CompletableFuture<Void> nextChange(long waitNanos) {
        var waiter = new CompletableFuture<Void>();
        waiting.add(waiter);
        Future<?> timeout = thread.schedule(() -> waiter.complete(null), waitNanos, TimeUnit.NANOSECONDS);
        return waiter.thenRun(() -> {
            waiting.remove(waiter);
            timeout.cancel(false);
        });
    }
}
