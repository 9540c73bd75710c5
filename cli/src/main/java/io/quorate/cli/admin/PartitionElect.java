package io.quorate.cli.admin;

import com.google.common.collect.LinkedListMultimap;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Table;
import io.quorate.cli.options.Confirmation;
import io.quorate.cli.options.Name;
import io.quorate.client.BlockingClient;
import io.quorate.metadata.Words;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.LeadersElected.Election;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.cli.ElectionResults;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "elect", description = "Return partitions to their preferred leaders.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PartitionElect extends WriteCommand {
    @Parameters(index = "0", paramLabel = "TOPIC", arity = "0..1", description = "Default: every topic.")
    private @Nullable Name topic;

    @Parameters(index = "1..*", paramLabel = "INDEX", description = "Default: every partition.")
    private List<Integer> indexes = new ArrayList<>();

    @Option(
            names = "--unclean",
            description = "Instead, give partitions with no leader one that may lack data, after asking.")
    private boolean unclean;

    @Mixin
    private Confirmation confirmation;

    private @Nullable WriteResult plan;

    @Override
    Attempt prepare() {
        ElectLeaders request = ElectLeaders.newBuilder()
                .setUnclean(unclean)
                .setTopic(Name.orAll(topic))
                .addAllPartitions(new LinkedHashSet<>(indexes))
                .build();
        return (client, tense) -> {
            boolean planned = tense == Tense.PLANNED;
            WriteResult result = planned || plan == null
                    ? client.blocking().electLeaders(request)
                    : electAsPlanned(client.blocking(), plan);
            plan = planned ? result : plan;
            return outcome(result, tense);
        };
    }

    /** The user has agreed to lose data in these partitions, and not in any that went offline while they thought about it. */
    private static WriteResult electAsPlanned(BlockingClient client, WriteResult plan) {
        var byTopic = LinkedListMultimap.<String, Integer>create();
        plan.getLeadersElected().getElectionsList().stream()
                .filter(PartitionElect::isHeld)
                .forEach(election -> byTopic.put(election.getTopic(), election.getPartition()));
        var all = WriteResult.newBuilder().setOffset(plan.getOffset());
        byTopic.asMap()
                .forEach((topic, partitions) -> all.mergeFrom(client.electLeaders(ElectLeaders.newBuilder()
                        .setUnclean(true)
                        .setTopic(topic)
                        .addAllPartitions(partitions)
                        .build())));
        return all.build();
    }

    @Override
    void confirm(Runnable showPlan) {
        if (unclean) {
            confirmation.ask(showPlan, "Acknowledged data that the new leaders lack will be lost. Elect?");
        }
    }

    static Outcome outcome(WriteResult result, Tense tense) {
        List<Election> elections = result.getLeadersElected().getElectionsList();
        ElectionResults.Builder json = ElectionResults.newBuilder().setOffset(result.getOffset());
        var table = new Table("TOPIC", "PARTITION", "LEADER", "REASON").omitIfEmpty("REASON");
        for (Election election : elections) {
            String reason = isHeld(election) ? "" : election.getReason().name();
            json.addResultsBuilder()
                    .setTopic(election.getTopic())
                    .setPartition(election.getPartition())
                    .setDone(isHeld(election))
                    .setLeader(election.getLeader())
                    .setReason(reason);
            table.add(election.getTopic(), election.getPartition(), Words.nodeOrNone(election.getLeader()), reason);
        }
        long held = elections.stream().filter(PartitionElect::isHeld).count();
        Outcome outcome = Outcome.of(
                        json.build(), tense.of("elect", "Elected") + Words.count(held, "leader"), result.getOffset())
                .below(table);
        List<Election> failed = elections.stream()
                .filter(election -> !isHeld(election) && election.getReason() != Reason.ELECTION_NOT_NEEDED)
                .toList();
        return failed.isEmpty() ? outcome : outcome.failing(failure(failed, held));
    }

    private static boolean isHeld(Election election) {
        return election.getReason() == Reason.REASON_UNSPECIFIED;
    }

    private static CommandFailure failure(List<Election> failed, long held) {
        Reason reason = failed.get(0).getReason();
        String advice = reason == Reason.PREFERRED_LEADER_NOT_AVAILABLE
                ? "The first replica must be active and in sync. Start its broker, or let it catch up."
                : "A leader must be an active broker. Start one that holds a replica.";
        return new CommandFailure(
                held > 0 ? ExitStatus.PARTLY_DONE : ExitStatus.REFUSED,
                reason.name(),
                Words.count(failed.size(), "election") + " could not be held. " + advice);
    }
}
