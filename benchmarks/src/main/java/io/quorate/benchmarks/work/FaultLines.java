package io.quorate.benchmarks.work;

import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.process.Child;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.report.Notes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** The lines that take a leader away, and the cold start. */
public final class FaultLines {
    private FaultLines() {}

    public static void measure(Callable<? extends Cluster> clusters, List<Line> lines, Settings settings, Notes notes)
            throws Exception {
        // Even with no fault to measure, this cluster loads the driver's classes and brings the servers' files into
        // memory.
        try (Cluster cluster = clusters.call()) {
            cluster.start();
            for (Line line : lines) {
                if (line != Line.COLD_START) {
                    notes.add(line, failOver(cluster, line, settings.warmup.dividedBy(5)));
                }
            }
        }
        if (lines.contains(Line.COLD_START)) {
            try (Cluster cluster = clusters.call()) {
                notes.add(Line.COLD_START, Time.seconds(cluster::start));
            }
        }
    }

    private static double failOver(Cluster cluster, Line line, Duration warmup) throws Exception {
        cluster.writer(1).measure(1, Duration.ZERO, warmup);
        cluster.closeClients();
        int leader = cluster.awaitLeader();
        cluster.prepareToLose(leader);
        Child process = cluster.server(leader);
        switch (line) {
            case KILL -> process.kill();
            case FREEZE -> process.freeze();
            case TERMINATE -> process.terminate();
            default -> throw new IllegalArgumentException(line + " is no fault");
        }
        double millis = Time.millis(() -> cluster.writeWithout(leader));
        process.killAndWait();
        cluster.start(leader);
        cluster.awaitLeader();
        return millis;
    }
}
