package io.quorate.benchmarks.suites;

import com.google.common.math.Quantiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.InvalidProtocolBufferException;
import io.grpc.ManagedChannel;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.Operation;
import io.quorate.benchmarks.work.Rpc;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.cli.BenchResult;
import io.quorate.proto.log.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A thousand streams of the log, each on a connection of its own to one of the two followers. */
public final class Followers {
    private static final int STREAMS = 1000;

    private final AtomicLongArray offsets = new AtomicLongArray(STREAMS);
    private volatile @Nullable Throwable failure;

    private Followers() {}

    public static void measure(Bench bench) throws Exception {
        Settings settings = bench.settings();
        Notes notes = bench.notes("1,000 following streams");
        try (QuorateCluster cluster = bench.cluster()) {
            cluster.start();
            int leader = cluster.awaitLeader();
            long term = cluster.term();
            Operation writer = cluster.writer(2);
            long offset = Time.await(writer.get());
            var followers = new Followers();
            for (int stream = 0; stream < STREAMS; stream++) {
                followers.open(stream, cluster.channel((leader + 1 + stream % 2) % 3), offset);
            }
            followers.lags(writer, settings.warmup);
            report("after a lone write", followers.lags(writer, settings.duration), notes);
            Future<BenchResult> load = Time.inBackground(() -> writer.measure(1, Duration.ZERO, settings.duration));
            report("under writes back to back", followers.lags(writer, settings.duration), notes);
            notes.add("Those writes", "/s", Time.await(load).getOpsPerSecond());
            notes.add("Elections", "", (double) (cluster.term() - term), 0);
        }
    }

    private void open(int stream, ManagedChannel channel, long afterOffset) {
        Consumer<LogUpdate> onUpdate = update -> {
            if (update.getBatchesCount() > 0) {
                offsets.set(stream, lastOffset(update.getBatches(update.getBatchesCount() - 1)));
            }
        };
        QuorumGrpc.newStub(channel)
                .follow(Rpc.observer(
                        onUpdate, cause -> failure = cause, () -> failure = new IOException("It was ended.")))
                .onNext(FollowRequest.newBuilder().setAfterOffset(afterOffset).build());
    }

    private static long lastOffset(CommittedBatch committed) {
        try {
            Batch batch = Batch.parseFrom(committed.getBatch());
            return batch.getBaseOffset() + batch.getRecordsCount() - 1;
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Over and over: the milliseconds from sending a write until the slowest stream has it. */
    @CanIgnoreReturnValue
    private List<Double> lags(Operation writer, Duration time) throws Exception {
        var lags = new ArrayList<Double>();
        long start = System.nanoTime();
        do {
            lags.add(Time.millis(() -> awaitAll(Time.await(writer.get()))));
        } while (System.nanoTime() - start < time.toNanos());
        return lags;
    }

    private void awaitAll(long offset) throws Exception {
        Time.until(
                "every stream has the write",
                1,
                () -> failure != null || IntStream.range(0, STREAMS).allMatch(stream -> offsets.get(stream) >= offset));
        if (failure != null) {
            throw new IllegalStateException("A stream broke.", failure);
        }
    }

    private static void report(String when, List<Double> lags, Notes notes) throws IOException {
        notes.add(
                "Lag of the slowest %s, p50".formatted(when),
                "ms",
                Quantiles.median().compute(lags));
        notes.add("Lag of the slowest %s, longest".formatted(when), "ms", Collections.max(lags));
    }
}
