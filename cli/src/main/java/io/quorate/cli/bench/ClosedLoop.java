package io.quorate.cli.bench;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.proto.cli.BenchResult;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Keeps a fixed number of operations in flight, by starting the next as each one completes. */
public final class ClosedLoop {
    private final Supplier<CompletableFuture<Long>> operation;
    private final CompletableFuture<Void> told;
    private final Recorder latenciesMicros = new Recorder(3);
    private final CompletableFuture<Void> failed = new CompletableFuture<>();
    private final Semaphore finishedLanes = new Semaphore(0);
    private final AtomicLong highestOffset = new AtomicLong(-1);
    private volatile boolean stopping;

    public ClosedLoop(Supplier<CompletableFuture<Long>> operation, CompletableFuture<Void> told) {
        this.operation = operation;
        this.told = told;
    }

    /** Returns or throws only once no operation is in flight, so that none can land after a clean-up. */
    public BenchResult measure(int inFlight, Duration warmup, Duration duration) {
        for (int lane = 0; lane < inFlight; lane++) {
            startNext();
        }
        Histogram measured;
        long elapsedNanos;
        try {
            runFor(warmup);
            long start = System.nanoTime();
            latenciesMicros.reset();
            runFor(duration);
            measured = latenciesMicros.getIntervalHistogram();
            elapsedNanos = System.nanoTime() - start;
        } finally {
            stopping = true;
            finishedLanes.acquireUninterruptibly(inFlight);
        }
        if (failed.isDone()) {
            failed.join();
        }
        return BenchResult.newBuilder()
                .setOffset(highestOffset.get())
                .setOps(measured.getTotalCount())
                .setOpsPerSecond(Math.round(measured.getTotalCount() * 1e10 / elapsedNanos) / 10.0)
                .setP50Ms(measured.getValueAtPercentile(50) / 1e3)
                .setP99Ms(measured.getValueAtPercentile(99) / 1e3)
                .setMaxMs(measured.getMaxValue() / 1e3)
                .build();
    }

    private void runFor(Duration time) {
        CompletableFuture.anyOf(failed, told)
                .completeOnTimeout(time, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (told.isDone()) {
            throw new CommandFailure(ExitStatus.PARTLY_DONE, "CANCELLED", "The run was stopped, so it has no result.");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to `failed`.
    private void startNext() {
        long start = System.nanoTime();
        operation.get().whenComplete((offset, failure) -> {
            if (failure == null) {
                latenciesMicros.recordValue((System.nanoTime() - start) / 1_000);
                highestOffset.accumulateAndGet(offset, Math::max);
            } else {
                failed.completeExceptionally(failure);
            }
            if (stopping || failure != null) {
                finishedLanes.release();
            } else {
                startNext();
            }
        });
    }
}
