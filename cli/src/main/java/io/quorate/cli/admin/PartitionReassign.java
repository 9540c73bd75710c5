package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.Table;
import io.quorate.cli.options.Confirmation;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.proto.api.PartitionReassigned;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.WriteResult;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reassign",
        description = "Start to move a partition, after asking. 'partition list --moving' shows it until it is done.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PartitionReassign extends WriteCommand {
    @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic.")
    private String topic;

    @Parameters(index = "1", paramLabel = "INDEX", description = "The partition.")
    private int index;

    @Option(
            names = "--replicas",
            paramLabel = "ID",
            split = ",",
            description = "Its brokers after the move. The first is its preferred leader.")
    private List<Integer> replicas = new ArrayList<>();

    @Option(names = "--cancel", description = "Give up the move that is under way.")
    private boolean cancel;

    @Mixin
    private Confirmation confirmation;

    @Override
    Attempt prepare() {
        if (cancel != replicas.isEmpty()) {
            throw CommandFailure.usage("Give either --replicas, such as --replicas 1,2,3, or --cancel.");
        }
        ReassignPartition.Builder move =
                ReassignPartition.newBuilder().setTopic(topic).setPartition(index);
        if (cancel) {
            move.setCancel(true);
        } else {
            move.setTarget(Replicas.newBuilder().addAllBrokers(replicas));
        }
        return (client, tense) -> {
            // A move that only drops replicas is over at once, and its result would not show what it drops.
            List<Integer> before = currentReplicas(client.blocking());
            return outcome(before, client.blocking().reassign(move.build()), tense);
        };
    }

    @Override
    void confirm(Runnable showPlan) {
        confirmation.ask(
                showPlan,
                cancel
                        ? "The brokers that were being added will drop their copies, even the only complete ones if the topic allows unclean elections. Cancel the move?"
                        : "Brokers that are added will copy the data, and those removed will drop it. Move?");
    }

    /** None for an unknown index, which the write will refuse. */
    private List<Integer> currentReplicas(BlockingClient client) {
        return client.describeTopics(List.of(topic), Freshness.LINEARIZABLE).getTopics(0).getPartitionsList().stream()
                .filter(partition -> partition.getIndex() == index)
                .flatMap(partition -> partition.getReplicasList().stream())
                .toList();
    }

    private Outcome outcome(List<Integer> before, WriteResult result, Tense tense) {
        PartitionReassigned after = result.getPartitionReassigned();
        var table = new Table("BEFORE", "REPLICAS", "ADDING", "REMOVING").omitIfEmpty("ADDING", "REMOVING");
        table.add(before, after.getReplicasList(), after.getAddingList(), after.getRemovingList());
        String verb;
        if (cancel) {
            verb = tense.of("cancel", "Cancelled") + "the move of ";
        } else if (after.getAddingCount() + after.getRemovingCount() > 0) {
            verb = tense.of("start", "Started") + "to move ";
        } else {
            verb = tense.of("move", "Moved");
        }
        return Outcome.of(result, verb + "partition " + index + " of " + topic).below(table);
    }
}
