package io.quorate.cli.bench;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.StopSignal;
import io.quorate.cli.console.Table;
import io.quorate.cli.options.ClientOptions;
import io.quorate.client.BlockingClient;
import io.quorate.client.QuorateClient;
import io.quorate.proto.cli.BenchResult;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Warms up, measures one kind of operation, cleans up and reports. One failed operation fails the run. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class BenchCommand implements Runnable {
    private static final int MAX_IN_FLIGHT = 65_536;

    @Option(
            names = "--in-flight",
            paramLabel = "N",
            defaultValue = "256",
            description = "Operations at once. Default: ${DEFAULT-VALUE}.")
    private int inFlight;

    @Option(
            names = "--warmup",
            paramLabel = "DURATION",
            defaultValue = "5s",
            description = "Not measured. Default: ${DEFAULT-VALUE}.")
    private Duration warmup;

    @Option(
            names = "--duration",
            paramLabel = "DURATION",
            defaultValue = "10s",
            description = "Measured. Default: ${DEFAULT-VALUE}.")
    private Duration duration;

    @Mixin
    private ClientOptions options;

    /** Starts one operation, which completes with its offset. */
    abstract CompletableFuture<Long> operation(QuorateClient client);

    /** Undoes what the operations left behind. */
    void cleanUp(BlockingClient client) {}

    @Override
    public final void run() {
        if (inFlight < 1 || inFlight > MAX_IN_FLIGHT) {
            throw CommandFailure.usage("--in-flight must be between 1 and " + MAX_IN_FLIGHT + ".");
        }
        if (duration.isZero()) {
            throw CommandFailure.usage("--duration must be at least 1ms.");
        }
        BenchResult result;
        try (QuorateClient client = options.connect()) {
            // With no quorum or no right to it, this fails before there is anything to clean up.
            operation(client.dryRun()).join();
            var loop = new ClosedLoop(() -> operation(client), StopSignal.listen());
            try {
                result = loop.measure(inFlight, warmup, duration);
            } finally {
                cleanUp(client.blocking());
            }
        }
        options.print(result, out -> {
            var table = new Table("OPS", "OPS/S", "P50 MS", "P99 MS", "MAX MS", "OFFSET");
            table.add(
                    result.getOps(),
                    Math.round(result.getOpsPerSecond()),
                    result.getP50Ms(),
                    result.getP99Ms(),
                    result.getMaxMs(),
                    result.getOffset());
            table.print(out);
        });
    }
}
