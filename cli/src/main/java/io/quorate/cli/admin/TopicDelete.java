package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.ClientOptions;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicList;
import java.io.Console;
import java.io.PrintWriter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Delete topics, after asking. Each name is a write of its own.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TopicDelete implements Runnable {
    @Parameters(paramLabel = "NAME", arity = "1..*", description = "The topics.")
    private List<String> names;

    @Option(names = "--yes", description = "Do not ask. Needed without a terminal.")
    private boolean yes;

    @Option(names = "--dry-run", description = "Show what would be deleted, and delete nothing.")
    private boolean dryRun;

    @Mixin
    private ClientOptions options;

    @Override
    public void run() {
        try (QuorateClient client = options.connect()) {
            if (dryRun) {
                TopicList plan = plan(client);
                options.print(plan, out -> show(plan, out));
                return;
            }
            if (!yes) {
                confirm(client);
            }
            TopicWrites.send(names, client::deleteTopic).report("Deleted", options);
        }
    }

    @SuppressWarnings("SystemConsoleNull") // The launcher chooses the console that is null without a terminal.
    private void confirm(QuorateClient client) {
        Console terminal = System.console();
        if (terminal == null) {
            throw CommandFailure.usage(
                    "There is no terminal to ask on. Add --yes to delete, or --dry-run to see what would go.");
        }
        show(plan(client), options.err());
        String answer = terminal.readLine("Brokers will drop the data. Delete? [y/N] ");
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new CommandFailure(ExitStatus.REFUSED, "CANCELLED", "Nothing was deleted.");
        }
    }

    private TopicList plan(QuorateClient client) {
        TopicList all = client.blocking().listTopics(Freshness.LINEARIZABLE);
        Set<String> unknown = new LinkedHashSet<>(names);
        TopicList.Builder plan = all.toBuilder().clearTopics();
        for (TopicList.Item topic : all.getTopicsList()) {
            if (unknown.remove(topic.getName())) {
                plan.addTopics(topic);
            }
        }
        if (!unknown.isEmpty()) {
            throw new QuorateException(
                    Reason.UNKNOWN_TOPIC_OR_PARTITION,
                    "There is no topic '" + unknown.iterator().next() + "'. See 'quorate topic list'.");
        }
        return plan.build();
    }

    private static void show(TopicList plan, PrintWriter out) {
        TopicCommands.table(plan.getTopicsList()).printSummary(out);
        long partitions = plan.getTopicsList().stream()
                .mapToLong(TopicList.Item::getPartitions)
                .sum();
        Views.conclude(
                "Would delete " + Text.count(plan.getTopicsCount(), "topic") + " with "
                        + Text.count(partitions, "partition"),
                plan.getOffset(),
                out);
    }
}
