package io.quorate.cli.admin;

import io.quorate.cli.options.ClientOptions;
import io.quorate.cli.options.KeyValues;
import io.quorate.client.QuorateClient;
import io.quorate.proto.api.CreateTopic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "create", description = "Create topics. Each name is a write of its own.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TopicCreate implements Runnable {
    @Parameters(paramLabel = "NAME", arity = "1..*", description = "The new topics.")
    private List<String> names;

    @Option(names = "--partitions", paramLabel = "N", description = "Default: the cluster's num.partitions.")
    private @Nullable Integer partitions;

    @Option(
            names = "--replication-factor",
            paramLabel = "N",
            description = "Default: the cluster's default.replication.factor.")
    private @Nullable Integer replicationFactor;

    @Option(names = "--config", paramLabel = "KEY=VALUE", description = "A config of the topics. May be repeated.")
    private List<String> configs = new ArrayList<>();

    @Mixin
    private ClientOptions options;

    @Override
    public void run() {
        CreateTopic.Builder topic = CreateTopic.newBuilder().putAllConfigs(KeyValues.parse(configs));
        Optional.ofNullable(partitions).ifPresent(topic::setPartitions);
        Optional.ofNullable(replicationFactor).ifPresent(topic::setReplicationFactor);
        try (QuorateClient client = options.connect()) {
            TopicWrites.send(
                            names,
                            name -> client.createTopic(topic.setName(name).build()))
                    .report("Created", options);
        }
    }
}
