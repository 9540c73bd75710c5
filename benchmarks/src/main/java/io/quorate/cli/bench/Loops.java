package io.quorate.cli.bench;

import io.quorate.proto.cli.BenchResult;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Gives the benchmarks the loop of {@code quorate bench}, which is private to this package. */
public final class Loops {
    private Loops() {}

    public static BenchResult measure(
            Supplier<CompletableFuture<Long>> operation, int inFlight, Duration warmup, Duration duration) {
        return new ClosedLoop(operation, new CompletableFuture<>()).measure(inFlight, warmup, duration);
    }
}
