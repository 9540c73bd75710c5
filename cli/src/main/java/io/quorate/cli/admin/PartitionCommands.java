package io.quorate.cli.admin;

import io.quorate.cli.options.Name;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.metadata.Words;
import io.quorate.proto.api.ListPartitions;
import io.quorate.proto.api.PartitionList;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "partition",
        description = "Look at partitions, move them, and elect their leaders.",
        subcommands = {PartitionCommands.ListAll.class, PartitionReassign.class, PartitionElect.class})
public final class PartitionCommands {
    @Command(name = "list", description = "List all partitions, or those that meet any of the conditions given.")
    static final class ListAll extends ReadCommand<PartitionList> {
        @Parameters(paramLabel = "TOPIC", arity = "0..1", description = "Default: every topic.")
        private @Nullable Name topic;

        @Option(names = "--offline", description = "Those with no leader.")
        private boolean offline;

        @Option(names = "--under-replicated", description = "Those with a replica that is out of sync.")
        private boolean underReplicated;

        @Option(names = "--moving", description = "Those that are being reassigned.")
        private boolean moving;

        @Override
        PartitionList read(BlockingClient client, Freshness freshness) {
            ListPartitions which = ListPartitions.newBuilder()
                    .setTopic(Name.orAll(topic))
                    .setOffline(offline)
                    .setUnderReplicated(underReplicated)
                    .setMoving(moving)
                    .build();
            return client.listPartitions(which, freshness);
        }

        @Override
        void show(PartitionList list, PrintWriter out) {
            var table = new PartitionTable();
            list.getPartitionsList().forEach(item -> table.add(item.getTopic(), item.getPartition()));
            table.print(out);
            Views.conclude(Words.count(list.getPartitionsCount(), "partition"), list.getOffset(), out);
        }
    }
}
