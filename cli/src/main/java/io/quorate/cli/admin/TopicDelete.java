package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.Table;
import io.quorate.cli.options.Confirmation;
import io.quorate.cli.options.IfChangedAtOption;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.proto.api.DeleteTopic;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Delete topics, after asking. Each name is a write of its own.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TopicDelete extends WaitableWrite {
    @Parameters(paramLabel = "NAME", arity = "1..*", description = "The topics.")
    private List<String> names;

    @Mixin
    private IfChangedAtOption ifChangedAt;

    @Mixin
    private Confirmation confirmation;

    @Override
    Attempt prepare() {
        if (ifChangedAt.offset().isPresent() && names.size() > 1) {
            throw CommandFailure.usage("--if-changed-at is about one topic. Name only one.");
        }
        return this::delete;
    }

    @Override
    void confirm(Runnable showPlan) {
        confirmation.ask(showPlan, "Brokers will drop the data. Delete?");
    }

    private Outcome delete(QuorateClient client, Tense tense) {
        DeleteTopic.Builder topic = DeleteTopic.newBuilder();
        ifChangedAt.offset().ifPresent(topic::setIfChangedAt);
        var writes = new TopicWrites(WriteWindow.send(
                names, name -> client.deleteTopic(topic.setName(name).build())));
        Outcome outcome = writes.outcome(tense.of("delete", "Deleted"));
        if (tense == Tense.DONE || !outcome.anyDone()) {
            return outcome;
        }
        Set<String> doomed = writes.namesDone();
        Table sizes = TopicCommands.table(client.blocking().listTopics(Freshness.LINEARIZABLE).getTopicsList().stream()
                .filter(listed -> doomed.contains(listed.getName()))
                .toList());
        return outcome.below(sizes);
    }
}
