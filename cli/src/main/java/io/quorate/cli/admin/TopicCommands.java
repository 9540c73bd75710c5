package io.quorate.cli.admin;

import io.quorate.cli.console.Table;
import io.quorate.cli.console.Text;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicList;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "topic",
        description = "Create, list, describe, grow and delete topics.",
        subcommands = {
            TopicCreate.class,
            TopicCommands.ListAll.class,
            TopicCommands.Describe.class,
            TopicAlter.class,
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
            Views.conclude(Text.count(list.getTopicsCount(), "topic"), list.getOffset(), out);
        }
    }

    @Command(name = "describe", description = "Show topics' configs, and their partitions' leaders and replicas.")
    static final class Describe extends ReadCommand<TopicDescriptions> {
        @Parameters(paramLabel = "NAME", arity = "1..*", description = "The topics.")
        private List<String> names = new ArrayList<>();

        @Override
        TopicDescriptions read(BlockingClient client, Freshness freshness) {
            return client.describeTopics(names, freshness);
        }

        @Override
        void show(TopicDescriptions described, PrintWriter out) {
            described.getTopicsList().forEach(topic -> Views.topic(topic, out));
            Views.conclude("Served by controller " + described.getServedBy(), described.getOffset(), out);
        }
    }
}
