package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.KeyValues;
import io.quorate.cli.options.ReplicaAssignment;
import io.quorate.proto.api.CreateTopic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "create", description = "Create topics. Each name is a write of its own.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TopicCreate extends WaitableWrite {
    @Parameters(paramLabel = "NAME", arity = "1..*", description = "The new topics.")
    private List<String> names;

    @Option(names = "--partitions", paramLabel = "N", description = "Default: the cluster's num.partitions.")
    private @Nullable Integer partitions;

    @Option(
            names = "--replication-factor",
            paramLabel = "N",
            description = "Default: the cluster's default.replication.factor.")
    private @Nullable Integer replicationFactor;

    @Option(
            names = "--replica-assignment",
            paramLabel = ReplicaAssignment.LABEL,
            description = "Each partition's brokers, in place of the two counts. 1:2,2:3 is two partitions.")
    private @Nullable ReplicaAssignment assignment;

    @Option(names = "--config", paramLabel = "KEY=VALUE", description = "A config of the topics. May be repeated.")
    private List<String> configs = new ArrayList<>();

    @Override
    Attempt prepare() {
        if (assignment != null && (partitions != null || replicationFactor != null)) {
            throw CommandFailure.usage(
                    "--replica-assignment settles both counts. Leave out --partitions and --replication-factor.");
        }
        CreateTopic.Builder topic = CreateTopic.newBuilder().putAllConfigs(KeyValues.parse(configs));
        Optional.ofNullable(partitions).ifPresent(topic::setPartitions);
        Optional.ofNullable(replicationFactor).ifPresent(topic::setReplicationFactor);
        Optional.ofNullable(assignment).map(ReplicaAssignment::partitions).ifPresent(topic::addAllAssignments);
        List<CreateTopic> topics = names.stream()
                .distinct()
                .map(name -> topic.setName(name).build())
                .toList();
        return (client, tense) ->
                new TopicWrites(client.blocking().createTopics(topics)).outcome(tense.of("create", "Created"));
    }
}
