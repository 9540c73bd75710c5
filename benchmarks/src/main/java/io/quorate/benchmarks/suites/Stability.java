package io.quorate.benchmarks.suites;

import com.google.common.collect.Streams;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.LoadLines;
import io.quorate.benchmarks.work.Operation;
import io.quorate.benchmarks.work.ScaleLines;
import io.quorate.proto.cli.BenchResult;
import java.io.File;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Full load beside real brokers: nobody may be deposed or fenced, and memory and disk should level off. */
public final class Stability {
    private static final int SAMPLES = 5;

    private Stability() {}

    public static void measure(Bench bench) throws Exception {
        Duration soak = bench.settings().soak;
        Notes notes = bench.notes("Stability over %s s".formatted(soak.toSeconds()));
        try (QuorateCluster cluster = bench.cluster()) {
            cluster.start();
            cluster.startBrokers(0, 3);
            Time.await(cluster.creator(1, 50, ScaleLines.PARTITIONS_PER_TOPIC).get());
            long term = cluster.term();
            int follower = (cluster.awaitLeader() + 1) % 3;
            Operation writer = cluster.writer(4096);
            Operation reader = cluster.reader();
            long start = System.nanoTime();
            Future<BenchResult> writes = Time.inBackground(() -> writer.measure(4096, Duration.ZERO, soak));
            Future<BenchResult> reads =
                    Time.inBackground(() -> reader.measure(LoadLines.IN_FLIGHT, Duration.ZERO, soak));
            for (int sample = 1; sample <= SAMPLES; sample++) {
                Duration due = soak.multipliedBy(sample).dividedBy(SAMPLES);
                TimeUnit.NANOSECONDS.sleep(start + due.toNanos() - System.nanoTime());
                // A follower is weighed, as the collection that it takes would stop a leader.
                String when = " of a follower after %s s".formatted(due.toSeconds());
                notes.add(
                        "Native memory" + when, "MiB", cluster.server(follower).nativeMib());
                notes.add("Live heap" + when, "MiB", cluster.server(follower).liveHeapMib());
                notes.add(
                        "Disk" + when, "MiB", diskMib(cluster.dataDir(follower).toFile()));
            }
            notes.add("Writes, 4,096 in flight", "/s", Time.await(writes).getOpsPerSecond());
            notes.add("Longest write", "ms", Time.await(writes).getMaxMs());
            notes.add(
                    "Reads beside them, 256 in flight", "/s", Time.await(reads).getOpsPerSecond());
            notes.add("Elections", "", (double) (cluster.term() - term), 0);
            notes.add(
                    "Live brokers fenced",
                    "",
                    QuorateCluster.fencedSinceFirstTopic(cluster.image()).size(),
                    0);
        }
    }

    /** By {@link File}, for which a file that has just been deleted is empty and no error. */
    private static double diskMib(File directory) {
        return Streams.stream(com.google.common.io.Files.fileTraverser().breadthFirst(directory))
                        .mapToLong(File::length)
                        .sum()
                / (double) (1 << 20);
    }
}
