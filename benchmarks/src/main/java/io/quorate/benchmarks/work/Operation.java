package io.quorate.benchmarks.work;

import io.quorate.cli.bench.ClosedLoop;
import io.quorate.proto.cli.BenchResult;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Starts one call, which completes with some position in the system's log, or with 0. */
public interface Operation extends Supplier<CompletableFuture<Long>> {
    /** Gives each call a lane that has no other in flight. There must be a lane for every call at once. */
    static Operation overLanes(List<Operation> lanes) {
        Queue<Operation> idle = new ConcurrentLinkedQueue<>(lanes);
        return () -> {
            Operation lane = idle.remove();
            return lane.get().whenComplete((position, failure) -> idle.add(lane));
        };
    }

    default BenchResult measure(int inFlight, Duration warmup, Duration duration) {
        return new ClosedLoop(this, new CompletableFuture<>()).measure(inFlight, warmup, duration);
    }
}
