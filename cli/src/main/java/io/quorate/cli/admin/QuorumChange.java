package io.quorate.cli.admin;

import com.google.common.collect.Sets;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.Table;
import io.quorate.cli.options.Confirmation;
import io.quorate.cli.options.VoterList;
import io.quorate.proto.VoterLists;
import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.WriteResult;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "change",
        description = "Add, remove, replace or move voters in one step. Start newcomers with --join first.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class QuorumChange extends WriteCommand {
    @Option(names = "--add", paramLabel = "ID@HOST:PORT", description = "A new voter, or a voter's new address.")
    private List<VoterList> add = new ArrayList<>();

    @Option(names = "--remove", paramLabel = "ID", split = ",", description = "A voter that is to leave, and stop.")
    private List<Integer> remove = new ArrayList<>();

    @Mixin
    private Confirmation confirmation;

    @Override
    Attempt prepare() {
        if (add.isEmpty() && remove.isEmpty()) {
            throw CommandFailure.usage("Give at least one --add or --remove.");
        }
        var change = ChangeQuorum.newBuilder().addAllRemove(remove);
        add.forEach(voters -> voters.byId().forEach((nodeId, address) -> {
            if (change.containsAdd(nodeId)) {
                throw CommandFailure.usage("The id %d is added twice. Give each voter its own.".formatted(nodeId));
            }
            change.putAdd(nodeId, address.toString());
        }));
        return (client, tense) -> {
            WriteResult result = client.blocking().changeQuorum(change.build());
            if (tense == Tense.PLANNED) {
                // What is then done is what was shown.
                change.setIfVersion(result.getQuorumChanged().getVersion());
            }
            return new Outcome(result, out -> show(result, tense, out), result.getOffset(), null);
        };
    }

    @Override
    void confirm(Runnable showPlan) {
        if (!remove.isEmpty()) {
            confirmation.ask(
                    showPlan, "Change the voters? A removed controller can return only with an empty data directory.");
        }
    }

    private static void show(WriteResult result, Tense tense, PrintWriter out) {
        Map<Integer, String> before = result.getQuorumChanged().getFormerVotersMap();
        Map<Integer, String> after = result.getQuorumChanged().getVotersMap();
        var table = new Table("CONTROLLER", "ADDRESS", "CHANGE");
        for (int id : new TreeSet<>(Sets.union(before.keySet(), after.keySet()))) {
            String from = before.getOrDefault(id, "");
            String to = after.getOrDefault(id, "");
            String change =
                    from.isEmpty() ? "add" : to.isEmpty() ? "remove" : from.equals(to) ? "" : "move from " + from;
            table.add(id, to.isEmpty() ? from : to, change);
        }
        table.print(out);
        out.println((tense == Tense.PLANNED
                        ? "Each controller would then take"
                        : "From its next start, give each controller")
                + " --voters " + VoterLists.describe(after));
        List<String> forKafka = result.getQuorumChanged().getKafkaAddressesList();
        if (!forKafka.isEmpty()) {
            out.println(
                    "Kafka's brokers look for a leader only at the addresses in their config. Before the last of those goes, give each controller.quorum.bootstrap.servers="
                            + String.join(",", forKafka));
        }
    }
}
