package io.quorate.jepsen.sim;

import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import com.google.common.collect.TreeMultiset;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Stream;

/** Counts the runs in which each fault struck and each rare path was taken. */
final class Coverage {
    /** What the build's few hundred runs must reach. A simulation that no longer did would pass without testing it. */
    private static final List<String> PATHS = List.of(
            "a quorum of 1",
            "a quorum of 3",
            "a quorum of 5",
            "a quorum of 7",
            "a change to more voters",
            "a change to fewer voters",
            "a change to as many voters",
            "a change that another leader finishes",
            "a removed node that stops",
            "a replaced disk",
            "a transfer",
            "a comparison of digests",
            "a leader alone with its first entry",
            "a snapshot install",
            "a truncated log",
            "a trimmed log",
            "a lost write",
            "a write that landed unseen",
            "a halt on a failed sync",
            "a reloaded watch",
            "a watch that ends with OFFSET_OUT_OF_RANGE",
            "a forgotten client",
            "a drain that ends",
            "a rebalance that ends",
            "a move that another leader sees to its end",
            "a move that is undone",
            "a read of the past",
            "a history",
            "OUTCOME_UNKNOWN",
            "OUTCOME_FORGOTTEN",
            "TOPIC_CHANGED",
            "TOPIC_DELETED",
            "PARTITION_REASSIGNED",
            "RETRY_SETTLED",
            "SESSION_EXPIRED",
            "CONNECTION_LOST",
            "SHUTDOWN_COMPLETED");

    private final Multiset<String> reached = TreeMultiset.create();
    private final long startCpuNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    private long simulatedMs;
    private int runs;

    void add(World world) {
        reached.addAll(world.reached);
        simulatedMs += world.nowMs();
        runs++;
    }

    int runs() {
        return runs;
    }

    List<String> missed() {
        return Streams.concat(
                        PATHS.stream(),
                        Stream.of(Fault.values()).map(Fault::name),
                        Stream.of(Traps.Moment.values()).map(moment -> "a fault at a " + moment))
                .filter(path -> !reached.contains(path))
                .toList();
    }

    String report() {
        double cpuSeconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - startCpuNanos) / 1e9;
        var report = new StringBuilder();
        reached.forEachEntry((path, count) -> report.append("%8d  %s%n".formatted(count, path)));
        return report.append("%d runs passed: %d simulated seconds in %.1f s of one core, or %.0f times real time"
                        .formatted(runs, simulatedMs / 1000, cpuSeconds, simulatedMs / 1000.0 / cpuSeconds))
                .toString();
    }
}
