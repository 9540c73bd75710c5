package io.quorate.cli.bench;

import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.WriteResult;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;

@Command(
        name = "bench",
        description = "Measure the quorum's throughput and latency. Needs no brokers.",
        subcommands = {BenchCommands.Writes.class, BenchCommands.Reads.class})
public final class BenchCommands {
    @Command(name = "writes", description = "Each operation is one config change, synced on a majority.")
    static final class Writes extends BenchCommand {
        private final String key =
                "app.bench." + Long.toHexString(ThreadLocalRandom.current().nextLong());
        private final AtomicLong lastValue = new AtomicLong();

        @Override
        CompletableFuture<Long> operation(QuorateClient client) {
            // A value that is already set would not be logged.
            return client.alterConfigs(
                            edit(ConfigEdit.newBuilder().setValue(Long.toString(lastValue.incrementAndGet()))))
                    .thenApply(WriteResult::getOffset);
        }

        @Override
        void cleanUp(BlockingClient client) {
            try {
                client.alterConfigs(edit(ConfigEdit.newBuilder()));
            } catch (QuorateException e) {
                throw new QuorateException(
                        e.reason(), e.getMessage() + " Afterwards, run 'quorate config unset cluster " + key + "'.");
            }
        }

        private AlterConfigs edit(ConfigEdit.Builder edit) {
            return AlterConfigs.newBuilder()
                    .setResource(ConfigResources.CLUSTER)
                    .addEdits(edit.setKey(key))
                    .build();
        }
    }

    @Command(name = "reads", description = "Each operation is one linearizable read of the cluster's configs.")
    static final class Reads extends BenchCommand {
        @Override
        CompletableFuture<Long> operation(QuorateClient client) {
            return client.describeConfigs(ConfigResources.CLUSTER, Freshness.LINEARIZABLE)
                    .thenApply(Configs::getOffset);
        }
    }
}
