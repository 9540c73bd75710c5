package io.quorate.benchmarks.suites;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import io.quorate.benchmarks.process.Child;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.ControlPlane;
import io.quorate.proto.api.AdminGrpc;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The features through each front, with and without TLS, on a small cluster and then on a large one. */
public final class Breadth {
    private enum Front {
        COMMAND("the command", 3),
        JAVA("the Java client", 21),
        GRPC("plain gRPC", 21);

        final String title;
        final int smallTours;

        Front(String title, int smallTours) {
            this.title = title;
            this.smallTours = smallTours;
        }
    }

    private static final double SIMPLE_COMMAND_MS = 700;

    /** More names would not fit on a command line. */
    private static final int TOPICS_PER_CALL = 25_000;

    private static final int ACLS_PER_CALL = 1_000;

    private final QuorateCluster cluster;
    private final Front front;
    private final Notes notes;
    private final Path backup;
    private final AdminGrpc.AdminBlockingStub stub;

    private Breadth(QuorateCluster cluster, Front front, Notes notes) throws Exception {
        this.cluster = cluster;
        this.front = front;
        this.notes = notes;
        this.backup = cluster.dataDir(0).resolveSibling("backup");
        this.stub = AdminGrpc.newBlockingStub(cluster.channel(cluster.awaitLeader()));
    }

    public static void measure(Bench bench) throws Exception {
        for (boolean tls : List.of(false, true)) {
            for (Front front : Front.values()) {
                Notes notes = bench.notes("Breadth: %s, %s TLS".formatted(front.title, tls ? "with" : "without"));
                try (QuorateCluster cluster = bench.cluster(3, tls)) {
                    cluster.start();
                    cluster.startBrokers(0, 3);
                    var breadth = new Breadth(cluster, front, notes);
                    breadth.tour(
                            "small", 10, front.smallTours, front == Front.COMMAND ? SIMPLE_COMMAND_MS : Double.NaN);
                    breadth.fill(bench.settings().topics);
                    breadth.tour("large", 10_000, 1, Double.NaN);
                    if (front == Front.COMMAND) {
                        breadth.operate(bench, tls);
                    }
                }
            }
        }
    }

    private void tour(String size, int partitions, int tours, double limitMs) throws Exception {
        var times = new LinkedHashMap<String, List<Double>>();
        for (int tour = 0; tour < tours; tour++) {
            for (Feature feature : Feature.tour(size + "-" + tour, partitions, backup)) {
                times.computeIfAbsent(feature.name(), name -> new ArrayList<>()).add(millis(front, feature));
            }
        }
        for (Map.Entry<String, List<Double>> feature : times.entrySet()) {
            notes.add(feature.getKey() + ", " + size, "ms", Quantiles.median().compute(feature.getValue()), limitMs);
        }
    }

    private void fill(int topics) throws Exception {
        List<String> names =
                IntStream.range(0, topics).mapToObj(ControlPlane::topic).toList();
        double creating = 0;
        for (List<String> some : Lists.partition(names, TOPICS_PER_CALL)) {
            creating += millis(front, Feature.createAll(some));
        }
        notes.add("Create %,d topics".formatted(topics), "ms", creating);
        double allowing = 0;
        for (List<String> some : Lists.partition(names.subList(0, topics / 10), ACLS_PER_CALL)) {
            allowing += millis(front == Front.COMMAND ? Front.JAVA : front, Feature.allowAll(some));
        }
        if (front != Front.COMMAND) {
            notes.add("Add %,d ACLs".formatted(topics / 10), "ms", allowing);
        }
        Time.await(cluster.admin().awaitBrokers(cluster.status().getOffset()));
    }

    /** What only the command can do. */
    private void operate(Bench bench, boolean tls) throws Exception {
        var added = new ArrayList<QuorateCluster.BrokerProcess>();
        notes.add(
                "Start a new broker, until it is active, large",
                "ms",
                Time.millis(() -> added.addAll(cluster.startBrokers(3, 1))));
        ProcessBuilder dump =
                cluster.cli(List.of("metadata", "--broker=" + added.get(0).address()));
        notes.add("Print its whole cache, large", "ms", Time.millis(() -> Child.run(dump)));
        cluster.killAll();
        try (QuorateCluster restored = bench.cluster(3, tls)) {
            notes.add("Restore three voters in turn, large", "ms", Time.millis(() -> {
                for (int node = 0; node < 3; node++) {
                    Child.run(restored.cli(List.of(
                            "backup",
                            "restore",
                            backup.toString(),
                            "--id=" + node,
                            "--voters=" + restored.voters(),
                            "--data-dir=" + restored.dataDir(node))));
                }
            }));
            notes.add("Start them, until the first write, large", "ms", Time.millis(restored::start));
            verify(restored.image().topicCount() > bench.settings().topics, "the restore lost topics");
        }
    }

    private double millis(Front through, Feature feature) throws Exception {
        return Time.millis(() -> {
            switch (through) {
                case COMMAND -> Child.run(cluster.cli(feature.command()));
                case JAVA -> Time.await(feature.java().apply(cluster.admin()));
                case GRPC -> feature.grpc().accept(stub);
            }
        });
    }
}
