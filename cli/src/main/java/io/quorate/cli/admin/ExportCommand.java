package io.quorate.cli.admin;

import io.quorate.cli.files.TopicFiles;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.cli.TopicFile;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Print the topics as YAML, for 'quorate apply'.")
public final class ExportCommand extends ReadCommand<TopicFile> {
    @Parameters(
            paramLabel = "NAME",
            description = "Default: all but Kafka's own, whose names begin with two underscores.")
    private List<String> names = new ArrayList<>();

    @Override
    TopicFile read(BlockingClient client, Freshness freshness) {
        ClusterMetadata cluster = client.describeCluster(names, freshness);
        var file = TopicFile.newBuilder().setOffset(cluster.getOffset());
        cluster.getTopicsList().stream()
                .filter(topic -> !names.isEmpty() || !TopicFiles.isInternal(topic.getName()))
                .map(TopicFiles::specOf)
                .forEach(file::addTopics);
        file.getTopicsList().stream()
                .filter(topic -> !topic.hasReplicationFactor())
                .forEach(topic -> options.err()
                        .println("The partitions of topic " + topic.getName()
                                + " differ in their replication factor, so it is left out."));
        options.err().flush();
        return file.build();
    }

    @Override
    void show(TopicFile file, PrintWriter out) {
        out.print(TopicFiles.write(file.getTopicsList()));
    }
}
