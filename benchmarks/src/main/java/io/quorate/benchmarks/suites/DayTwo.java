package io.quorate.benchmarks.suites;

import static com.google.common.base.Verify.verify;

import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.ControlPlane;
import io.quorate.benchmarks.work.Operation;
import io.quorate.benchmarks.work.PlayedBrokers;
import io.quorate.benchmarks.work.ScaleLines;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.CheckStop;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.PlanGoal;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Planning moves for a large cluster, and one topic's history in a long log, each beside small writes. */
public final class DayTwo {
    private static final int CHANGES = 1_000_000;
    private static final int IN_FLIGHT = 2_000;
    private static final int TOPICS = 1_000;

    private DayTwo() {}

    public static void measure(Bench bench) throws Exception {
        plan(bench);
        history(bench);
    }

    private static void plan(Bench bench) throws Exception {
        Notes notes = bench.notes("Plans for %,d partitions".formatted(bench.settings().partitions));
        try (QuorateCluster cluster = bench.cluster()) {
            cluster.start();
            PlayedBrokers brokers = PlayedBrokers.join(cluster);
            ScaleLines.create(cluster, bench.settings().partitions);
            brokers.add(3);
            Operation writer = cluster.writer(1);
            writer.measure(1, Duration.ZERO, bench.settings().duration);
            QuorateClient client = cluster.client();
            var writes = new SmallWrites(writer);
            notes.add(
                    "Rebalance from six brokers to nine",
                    "s",
                    Time.seconds(() -> Time.await(client.previewPlan(
                            PlanGoal.newBuilder().setRebalance(true).build(), Freshness.LINEARIZABLE))),
                    5);
            notes.add(
                    "Drain one",
                    "s",
                    Time.seconds(() -> Time.await(
                            client.previewPlan(PlanGoal.newBuilder().addDrain(0).build(), Freshness.LINEARIZABLE))),
                    5);
            notes.add(
                    "Check that one is safe to stop",
                    "s",
                    Time.seconds(() -> Time.await(client.checkStop(
                            CheckStop.newBuilder().setBrokerId(0).build()))));
            writes.report("meanwhile", 0, Long.MAX_VALUE, notes);
        }
    }

    /** Each change is a batch of its own, which is the most that a history has to read. */
    private static void history(Bench bench) throws Exception {
        Notes notes = bench.notes("One topic's history among %,d changes".formatted(CHANGES));
        try (QuorateCluster cluster = bench.cluster()) {
            cluster.start();
            PlayedBrokers.join(cluster);
            Time.await(cluster.creator(1, TOPICS, 1).get());
            QuorateClient client = cluster.client();
            for (int first = 0; first < CHANGES; first += IN_FLIGHT) {
                Time.await(CompletableFuture.allOf(IntStream.range(first, first + IN_FLIGHT)
                        .mapToObj(number -> client.alterConfigs(AlterConfigs.newBuilder()
                                .setResource(topic(number))
                                .addEdits(ConfigEdit.newBuilder()
                                        .setKey("retention.ms")
                                        .setValue(Integer.toString(number)))
                                .build()))
                        .toArray(CompletableFuture<?>[]::new)));
            }
            ScaleLines.settle(cluster, bench.settings());
            var writes = new SmallWrites(cluster.writer(1));
            for (int turn = 1; turn <= 2; turn++) {
                ListHistory query =
                        ListHistory.newBuilder().setSubject(topic(turn)).build();
                notes.add(
                        "Read " + turn,
                        "s",
                        Time.seconds(() -> verify(Time.await(client.listHistory(query, Freshness.LINEARIZABLE))
                                        .getChangesCount()
                                == CHANGES / TOPICS + 1)),
                        1);
            }
            writes.report("meanwhile", 0, Long.MAX_VALUE, notes);
        }
    }

    private static ConfigResource topic(int number) {
        return ConfigResources.topic(ControlPlane.topic(number % TOPICS));
    }
}
