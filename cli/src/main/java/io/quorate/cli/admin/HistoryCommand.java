package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.Offset;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.metadata.Words;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.PastChange;
import io.quorate.proto.api.PastChanges;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "history",
        customSynopsis = "quorate history " + ConfigTarget.SYNOPSIS + " [OPTIONS]",
        description =
                "Show who changed what, when and why, as far back as the log is kept. It works for deleted topics too.")
public final class HistoryCommand extends ReadCommand<PastChanges> {
    @Parameters(hidden = true)
    private List<String> words = new ArrayList<>();

    @Option(names = "--from", paramLabel = "OFFSET", description = "Only what came after this offset.")
    private @Nullable Offset from;

    @Option(names = "--partition", paramLabel = "INDEX", description = "Of a topic's partitions, only this one.")
    private @Nullable Integer partition;

    @Override
    PastChanges read(BlockingClient client, Freshness freshness) {
        ConfigTarget target = ConfigTarget.parse(words);
        if (!target.rest().isEmpty()) {
            throw CommandFailure.usage("Name one topic or broker, and nothing after it.");
        }
        var query = ListHistory.newBuilder().setSubject(target.resource());
        Optional.ofNullable(from).map(Offset::value).ifPresent(query::setAfterOffset);
        Optional.ofNullable(partition).ifPresent(query::setPartition);
        return client.listHistory(query.build(), freshness);
    }

    @Override
    void show(PastChanges history, PrintWriter out) {
        for (PastChange change : history.getChangesList()) {
            out.println(Text.escape(change.getOffset() + "  " + change.getTime() + "  " + change.getType()
                    + (change.getPrincipal().isEmpty() ? "" : " by " + change.getPrincipal())
                    + (change.getWhy().isEmpty() ? "" : ": " + change.getWhy())));
            if (change.hasBefore()) {
                out.println(Text.escape("  - " + Words.of(change.getBefore())));
            }
            if (change.hasAfter()) {
                out.println(Text.escape("  + " + Words.of(change.getAfter())));
            }
        }
        String since = history.getCompleteAfter() < 0 ? "" : " after offset " + history.getCompleteAfter() + ",";
        Views.conclude(Words.count(history.getChangesCount(), "change") + since, history.getOffset(), out);
    }
}
