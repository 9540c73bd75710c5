package io.quorate.benchmarks.suites;

import static com.google.common.base.Verify.verify;

import io.grpc.Status;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.LoadLines;
import io.quorate.benchmarks.work.Operation;
import io.quorate.benchmarks.work.Rpc;
import io.quorate.proto.api.AdminGrpc;
import io.quorate.proto.api.Write;
import io.quorate.proto.api.WriteResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** More large writes than a controller will queue, by plain gRPC, as the Java client would hide refusals by retrying. */
public final class Overload {
    private static final int CONNECTIONS = 8;
    private static final int CALLS_PER_CONNECTION = 512;

    private Overload() {}

    public static void measure(Bench bench) throws Exception {
        Settings settings = bench.settings();
        Notes notes = bench.notes("Overload");
        try (QuorateCluster cluster = bench.cluster()) {
            cluster.start();
            int leader = cluster.awaitLeader();
            long term = cluster.term();
            Operation writer = cluster.writer(LoadLines.IN_FLIGHT);
            double before = writer.measure(LoadLines.IN_FLIGHT, settings.warmup, settings.duration)
                    .getOpsPerSecond();
            notes.add("Writes before", "/s", before);

            Map<Status.Code, Long> outcomes = new ConcurrentHashMap<>();
            var lanes = new ArrayList<Operation>();
            for (int connection = 0; connection < CONNECTIONS; connection++) {
                lanes.addAll(Collections.nCopies(CALLS_PER_CONNECTION, largeWriter(cluster, leader, outcomes)));
            }
            Operation.overLanes(lanes).measure(lanes.size(), Duration.ZERO, settings.duration);
            double after = writer.measure(LoadLines.IN_FLIGHT, Duration.ZERO, settings.duration)
                    .getOpsPerSecond();

            long done = outcomes.getOrDefault(Status.Code.OK, 0L);
            long refused = outcomes.getOrDefault(Status.Code.RESOURCE_EXHAUSTED, 0L);
            long all = outcomes.values().stream().mapToLong(Long::longValue).sum();
            notes.add("Writes of 30 KB done, 4,096 in flight", "", (double) done);
            notes.add("Refused as BUSY", "", (double) refused);
            notes.add("Failed in any other way", "", (double) (all - done - refused), 0);
            notes.add("Writes straight afterwards", "/s", after);
            notes.add("Afterwards over before", "×", after / before);
            notes.add("Elections", "", (double) (cluster.term() - term), 0);
            verify(refused > 0, "Nothing was refused, so this was no overload: %s", outcomes);
        }
    }

    private static Operation largeWriter(QuorateCluster cluster, int node, Map<Status.Code, Long> outcomes) {
        AdminGrpc.AdminStub stub = AdminGrpc.newStub(cluster.channel(node));
        return () -> {
            Write write =
                    Write.newBuilder().setAlterConfigs(cluster.nextLargeEdit()).build();
            // On another thread, or calls that fail at once would start each other without end.
            return Rpc.<WriteResult>call(answer -> stub.write(write, answer))
                    .handleAsync((result, failure) -> outcomes.merge(
                            failure == null
                                    ? Status.Code.OK
                                    : Status.fromThrowable(failure).getCode(),
                            1L,
                            Long::sum));
        };
    }
}
