package io.quorate.benchmarks.work;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.report.Notes;
import io.quorate.proto.cli.BenchResult;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** The lines that keep one cluster busy. Topics come last, as they alone leave it larger. */
public final class LoadLines {
    public static final int IN_FLIGHT = 256;

    private final Cluster cluster;
    private final Settings settings;
    private final Notes notes;
    private boolean warm;

    public LoadLines(Cluster cluster, Settings settings, Notes notes) {
        this.cluster = cluster;
        this.settings = settings;
        this.notes = notes;
    }

    public void measure(List<Line> lines) throws Exception {
        cluster.start();
        if (lines.contains(Line.WRITES)) {
            rate(Line.WRITES, cluster.writer(IN_FLIGHT), IN_FLIGHT);
        }
        if (lines.contains(Line.WRITES_4096)) {
            rate(Line.WRITES_4096, cluster.writer(4096), 4096);
        }
        if (lines.contains(Line.CLIENTS)) {
            var clients = new ArrayList<Operation>();
            while (clients.size() < 64) {
                clients.add(cluster.writer(1));
            }
            rate(Line.CLIENTS, Operation.overLanes(clients), clients.size());
        }
        if (lines.contains(Line.LATENCY) || lines.contains(Line.LATENCY_P99)) {
            BenchResult result = run(cluster.writer(1), 1);
            notes.add(Line.LATENCY, result.getP50Ms());
            notes.add(Line.LATENCY_P99, result.getP99Ms());
        }
        if (lines.contains(Line.PROPAGATION)) {
            notes.add(Line.PROPAGATION, run(writeUntilCached(), 1).getP50Ms());
        }
        if (lines.contains(Line.READS)) {
            rate(Line.READS, cluster.reader(), IN_FLIGHT);
        }
        if (lines.contains(Line.UNARY_READS)) {
            rate(Line.UNARY_READS, cluster.unaryReader(), IN_FLIGHT);
        }
        if (lines.contains(Line.TOPICS) && cluster instanceof ControlPlane controllers) {
            PlayedBrokers.join(controllers);
            rate(Line.TOPICS, controllers.creator(IN_FLIGHT, 1, 1), IN_FLIGHT);
        }
    }

    /** Each call ends when the cache holds its value, whether or not the writer has had its answer by then. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failed write fails the call.
    private Operation writeUntilCached() throws Exception {
        var awaited = new AtomicReference<>(CompletableFuture.completedFuture(0L));
        var newest = new AtomicReference<>(cluster.lastValue());
        cluster.follow(value -> {
            // A cache may tell of one value twice. Each call writes the only value that is new.
            if (value.equals(cluster.lastValue()) && !value.equals(newest.getAndSet(value))) {
                verifyNotNull(awaited.get()).complete(0L);
            }
        });
        Operation writer = cluster.writer(2);
        return () -> {
            var cached = new CompletableFuture<Long>();
            awaited.set(cached);
            writer.get().exceptionally(failure -> {
                cached.completeExceptionally(failure);
                return 0L;
            });
            return cached;
        };
    }

    private void rate(Line line, Operation operation, int inFlight) throws Exception {
        notes.add(line, run(operation, inFlight).getOpsPerSecond());
    }

    private BenchResult run(Operation operation, int inFlight) {
        BenchResult result = operation.measure(inFlight, settings.warmup.dividedBy(warm ? 2 : 1), settings.duration);
        verify(result.getOps() > 0, "no call ended within --duration");
        warm = true;
        cluster.closeClients();
        return result;
    }
}
