package io.quorate.cli.admin;

import io.quorate.cli.console.Table;
import io.quorate.cli.options.Offset;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.metadata.Words;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicList;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "topic",
        description = "Create, list, describe, alter, protect and delete topics.",
        subcommands = {
            TopicCreate.class,
            TopicCommands.ListAll.class,
            TopicCommands.Describe.class,
            TopicAlter.class,
            TopicCommands.Protect.class,
            TopicCommands.Unprotect.class,
            TopicDelete.class
        })
public final class TopicCommands {
    static Table table(List<TopicList.Item> topics) {
        var table = new Table("TOPIC", "PARTITIONS", "REPLICAS", "ID");
        topics.forEach(topic ->
                table.add(topic.getName(), topic.getPartitions(), topic.getReplicationFactor(), topic.getId()));
        return table;
    }

    @Command(name = "list", description = "List all topics.")
    static final class ListAll extends ReadCommand<TopicList> {
        @Override
        TopicList read(BlockingClient client, Freshness freshness) {
            return client.listTopics(freshness);
        }

        @Override
        void show(TopicList list, PrintWriter out) {
            table(list.getTopicsList()).print(out);
            Views.conclude(Words.count(list.getTopicsCount(), "topic"), list.getOffset(), out);
        }
    }

    @Command(name = "describe", description = "Show topics' configs, and their partitions' leaders and replicas.")
    static final class Describe extends ReadCommand<TopicDescriptions> {
        @Parameters(paramLabel = "NAME", arity = "1..*", description = "The topics.")
        private List<String> names = new ArrayList<>();

        @Option(
                names = "--at",
                paramLabel = "OFFSET",
                description = "As they were then, as far back as the log is kept.")
        private @Nullable Offset at;

        @Override
        TopicDescriptions read(BlockingClient client, Freshness freshness) {
            var query = DescribeTopics.newBuilder().addAllNames(names);
            return client.describeTopics((at == null ? query : query.setAt(at.value())).build(), freshness);
        }

        @Override
        void show(TopicDescriptions described, PrintWriter out) {
            described.getTopicsList().forEach(topic -> Views.topic(topic, out));
            Views.conclude("Served by controller " + described.getServedBy(), described.getOffset(), out);
        }
    }

    @Command(name = "protect", description = "Make every deletion of a topic fail.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Protect extends WaitableWrite {
        @Parameters(paramLabel = "NAME", description = "The topic.")
        private String name;

        @Override
        Attempt prepare() {
            return (client, tense) -> Outcome.of(
                    client.blocking().protectTopic(name, true), tense.of("protect", "Protected") + "topic " + name);
        }
    }

    @Command(name = "unprotect", description = "Let a topic be deleted again.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Unprotect extends WaitableWrite {
        @Parameters(paramLabel = "NAME", description = "The topic.")
        private String name;

        @Override
        Attempt prepare() {
            return (client, tense) -> Outcome.of(
                    client.blocking().protectTopic(name, false),
                    tense.of("unprotect", "Unprotected") + "topic " + name);
        }
    }
}
