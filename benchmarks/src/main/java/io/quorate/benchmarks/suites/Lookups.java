package io.quorate.benchmarks.suites;

import com.google.common.base.Splitter;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.process.Child;
import io.quorate.benchmarks.process.Layout;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.PlayedBrokers;
import io.quorate.benchmarks.work.ScaleLines;
import io.quorate.client.Freshness;
import io.quorate.client.backup.BackupFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Has a cluster make an image, and JMH time {@link CacheLookup} on it once the cluster is gone. */
public final class Lookups {
    private static final int ITERATIONS = 4;
    private static final double LIMIT_NS = 50;

    /** JMH's own allocations come to a trace for each lookup. */
    private static final double LIMIT_BYTES = 0.01;

    private Lookups() {}

    public static void measure(Bench bench) throws Exception {
        Settings settings = bench.settings();
        Path backup = bench.directory().resolve("image.backup");
        Files.deleteIfExists(backup);
        try (QuorateCluster cluster = bench.cluster()) {
            cluster.start();
            PlayedBrokers.join(cluster);
            ScaleLines.create(cluster, settings.partitions);
            BackupFile.write(backup, Time.await(cluster.admin().takeBackup(Freshness.LINEARIZABLE)));
        }
        Notes notes = bench.notes("A leader from a cache of %,d partitions".formatted(settings.partitions));
        for (int topics : List.of(16, settings.partitions / ScaleLines.PARTITIONS_PER_TOPIC)) {
            for (String method : List.of("byName", "byId")) {
                List<String> rows = jmh(bench, method, backup, topics);
                String name = "%s, among %,d topics".formatted(method, topics);
                notes.add(name, "ns", score(rows, method), LIMIT_NS);
                notes.add(name + ", allocated", "B", score(rows, "gc.alloc.rate.norm"), LIMIT_BYTES);
            }
        }
        Files.delete(backup);
    }

    /** The new JVM is the fork. One of JMH's own would outlive a driver that is killed. */
    private static List<String> jmh(Bench bench, String method, Path backup, int topics) throws Exception {
        Path csv = bench.directory().resolve("jmh.csv");
        String iteration = bench.settings().duration.dividedBy(ITERATIONS).toMillis() + "ms";
        var arguments = new ArrayList<>(Splitter.on(' ')
                .splitToList(
                        "org.openjdk.jmh.Main CacheLookup.%s -f 0 -foe true -prof gc -wi %s -w %s -i %s -r %s -p topics=%s -rf csv"
                                .formatted(method, ITERATIONS, iteration, ITERATIONS, iteration, topics)));
        arguments.addAll(List.of("-rff", csv.toString(), "-p", "backup=" + backup));
        Child.run(Layout.java(bench.settings().heap, System.getProperty("java.class.path"), arguments));
        return Files.readAllLines(csv);
    }

    private static double score(List<String> rows, String endOfName) {
        return rows.stream()
                .map(Splitter.on(',')::splitToList)
                .filter(cells -> cells.get(0).endsWith(endOfName + '"'))
                .mapToDouble(cells -> Double.parseDouble(cells.get(4)))
                .findAny()
                .orElseThrow();
    }
}
