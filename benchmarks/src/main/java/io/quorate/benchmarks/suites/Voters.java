package io.quorate.benchmarks.suites;

import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.LoadLines;
import io.quorate.benchmarks.work.Operation;
import io.quorate.proto.cli.BenchResult;
import java.util.List;

/** What more controllers cost a write. */
public final class Voters {
    private Voters() {}

    public static void measure(Bench bench) throws Exception {
        Settings settings = bench.settings();
        Notes notes = bench.notes("Controllers");
        for (int size : List.of(3, 5, 7)) {
            try (QuorateCluster cluster = bench.cluster(size, false)) {
                cluster.start();
                cluster.awaitLeader();
                long term = cluster.term();
                Operation writer = cluster.writer(LoadLines.IN_FLIGHT);
                BenchResult many = writer.measure(LoadLines.IN_FLIGHT, settings.warmup, settings.duration);
                notes.add(size + ": writes, 256 in flight", "/s", many.getOpsPerSecond());
                BenchResult one = writer.measure(1, settings.warmup.dividedBy(2), settings.duration);
                notes.add(size + ": one write at a time, p50", "ms", one.getP50Ms());
                notes.add(size + ": one write at a time, p99", "ms", one.getP99Ms());
                notes.add(size + ": elections", "", (double) (cluster.term() - term), 0);
            }
        }
    }
}
