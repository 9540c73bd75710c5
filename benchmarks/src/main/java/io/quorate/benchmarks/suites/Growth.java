package io.quorate.benchmarks.suites;

import com.google.common.io.MoreFiles;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.Operation;
import io.quorate.benchmarks.work.PlayedBrokers;
import io.quorate.benchmarks.work.ScaleLines;
import io.quorate.client.QuorateClient;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** The same steps at each size, on warm controllers, with the cost of a small write beside each. */
public final class Growth {
    private Growth() {}

    public static void measure(Bench bench) throws Exception {
        for (int partitions : bench.settings().sizes) {
            try (QuorateCluster cluster = bench.cluster()) {
                measure(
                        cluster,
                        partitions,
                        bench.settings(),
                        bench.notes("Growth: %,d partitions".formatted(partitions)));
            }
        }
    }

    private static void measure(QuorateCluster cluster, int partitions, Settings settings, Notes notes)
            throws Exception {
        cluster.start();
        PlayedBrokers brokers = PlayedBrokers.join(cluster);
        Operation writer = cluster.writer(1);
        writer.measure(1, Duration.ZERO, settings.warmup);
        long term = cluster.term();
        notes.add("Create", "s", ScaleLines.create(cluster, partitions));
        ScaleLines.settle(cluster, settings);

        var atRest = new SmallWrites(writer);
        Thread.sleep(settings.duration.toMillis());
        atRest.report("at rest", 0, Long.MAX_VALUE, notes);

        duringSnapshot(cluster, writer, notes);
        ScaleLines.settle(cluster, settings);

        var whileFencing = new SmallWrites(writer);
        double seconds = brokers.fenceOne();
        long endMs = System.currentTimeMillis();
        whileFencing.report("during a fencing", endMs - Math.round(seconds * 1000), endMs, notes);
        notes.add("Fence one of six brokers", "s", seconds);
        ScaleLines.settle(cluster, settings);

        notes.add("Elections", "", (double) (cluster.term() - term), 0);
        notes.add(
                "Live heap of the leader",
                "MiB",
                cluster.server(cluster.awaitLeader()).liveHeapMib());
        cluster.audit(PlayedBrokers.FENCED, notes);
        notes.add("Restart all three", "s", ScaleLines.restart(cluster));
    }

    /** Fills the log until the leader begins a snapshot by its own rules. That is over when its file stops changing. */
    private static void duringSnapshot(QuorateCluster cluster, Operation writer, Notes notes) throws Exception {
        Path directory = cluster.dataDir(cluster.awaitLeader()).resolve("snapshots");
        Set<Path> earlier = Set.copyOf(MoreFiles.listFiles(directory));
        QuorateClient filler = cluster.client();
        var writes = new SmallWrites(writer);
        var begun = new ArrayList<Path>();
        var lookedAtMs = new AtomicLong();
        Time.until("a snapshot begins", 0, () -> {
            lookedAtMs.set(System.currentTimeMillis());
            Time.await(filler.alterConfigs(cluster.nextLargeEdit()));
            return begun.addAll(MoreFiles.listFiles(directory).stream()
                    .filter(file -> !earlier.contains(file))
                    .toList());
        });
        File file = begun.get(0).toFile();
        Time.until("the snapshot is written", 100, () -> System.currentTimeMillis() - file.lastModified() > 2000);
        // A file's time is only as fine as the kernel's tick.
        long endMs = Math.max(file.lastModified(), lookedAtMs.get());
        writes.report("during a snapshot", lookedAtMs.get(), endMs, notes);
        notes.add("Snapshot", "ms", (double) (endMs - lookedAtMs.get()));
        notes.add("Snapshot's size", "MiB", file.length() / (double) (1 << 20));
    }
}
