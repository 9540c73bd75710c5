package io.quorate.benchmarks;

import io.quorate.benchmarks.library.LibraryLine;
import io.quorate.benchmarks.peers.EtcdCluster;
import io.quorate.benchmarks.peers.KraftCluster;
import io.quorate.benchmarks.peers.ZooKeeperCluster;
import io.quorate.benchmarks.plan.Contender;
import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Session;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.plan.Suite;
import io.quorate.benchmarks.process.Layout;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.benchmarks.quorate.BrokerFault;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Ledger;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.suites.Bench;
import io.quorate.benchmarks.suites.Breadth;
import io.quorate.benchmarks.suites.DayTwo;
import io.quorate.benchmarks.suites.Followers;
import io.quorate.benchmarks.suites.Growth;
import io.quorate.benchmarks.suites.Lookups;
import io.quorate.benchmarks.suites.Overload;
import io.quorate.benchmarks.suites.Stability;
import io.quorate.benchmarks.suites.Voters;
import io.quorate.benchmarks.work.Cluster;
import io.quorate.benchmarks.work.ControlPlane;
import io.quorate.benchmarks.work.FaultLines;
import io.quorate.benchmarks.work.KafkaLines;
import io.quorate.benchmarks.work.LoadLines;
import io.quorate.benchmarks.work.ScaleLines;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Measures one session or suite of one system. It has a JVM to itself, so that no client runs on another's warm code. */
record Driver(Contender system, Settings settings, Ledger ledger, Path directory) {
    /** The driver's own libraries come first. A peer's servers have none of them. */
    static String classPath(Contender system) {
        return Layout.CLASS_PATH
                + switch (system) {
                    case KRAFT, KRAFT_ZERO_LINGER -> ":" + Layout.library("kafka");
                    case ZOOKEEPER -> ":" + Layout.library("zookeeper");
                    case QUORATE -> ":" + Layout.library("jmh");
                    case ETCD, JRAFT -> "";
                };
    }

    void run(Session session) throws Exception {
        List<Line> lines = settings.lines(session, system);
        var notes = new Notes(ledger, system, "With %,d partitions".formatted(settings.partitions));
        switch (session) {
            case LOAD -> {
                try (Cluster cluster = cluster()) {
                    new LoadLines(cluster, settings, notes).measure(lines);
                }
            }
            case LIBRARY -> {
                try (Workspace workspace = workspace()) {
                    LibraryLine.measure(workspace, settings, notes);
                }
            }
            case FAULTS -> FaultLines.measure(this::cluster, lines, settings, notes);
            case BROKER_FAULT -> {
                try (var cluster = new QuorateCluster(workspace())) {
                    BrokerFault.measure(cluster, settings, notes);
                }
            }
            case KAFKA_BROKERS -> {
                try (Cluster cluster = cluster()) {
                    if (cluster instanceof QuorateCluster quorate) {
                        quorate.listenForKafka();
                    }
                    KafkaLines.measure((ControlPlane) cluster, settings, notes);
                }
            }
            case SCALE -> {
                try (Cluster cluster = cluster()) {
                    ScaleLines.measure((ControlPlane) cluster, lines, settings, notes);
                }
            }
        }
    }

    void run(Suite suite) throws Exception {
        var bench = new Bench(settings, ledger, directory);
        switch (suite) {
            case STABILITY -> Stability.measure(bench);
            case GROWTH -> Growth.measure(bench);
            case VOTERS -> Voters.measure(bench);
            case FOLLOWERS -> Followers.measure(bench);
            case OVERLOAD -> Overload.measure(bench);
            case BREADTH -> Breadth.measure(bench);
            case LOOKUP -> Lookups.measure(bench);
            case DAY_TWO -> DayTwo.measure(bench);
        }
    }

    private Cluster cluster() throws Exception {
        return switch (system) {
            case QUORATE -> new QuorateCluster(workspace());
            case KRAFT -> new KraftCluster(workspace(), false);
            case KRAFT_ZERO_LINGER -> new KraftCluster(workspace(), true);
            case ZOOKEEPER -> new ZooKeeperCluster(workspace());
            case ETCD -> new EtcdCluster(workspace());
            case JRAFT -> throw new IllegalArgumentException("SOFAJRaft has no server.");
        };
    }

    private Workspace workspace() throws IOException {
        return new Workspace(directory, settings);
    }
}
