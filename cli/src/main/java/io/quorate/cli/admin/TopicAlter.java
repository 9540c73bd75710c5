package io.quorate.cli.admin;

import io.quorate.cli.console.Text;
import io.quorate.cli.options.ReplicaAssignment;
import io.quorate.proto.api.AddPartitions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "alter", description = "Add partitions to a topic. Keys then map to other partitions than before.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TopicAlter extends WaitableWrite {
    @Parameters(paramLabel = "NAME", description = "The topic.")
    private String name;

    @Option(names = "--partitions", paramLabel = "N", required = true, description = "How many it is to have in all.")
    private int partitions;

    @Option(
            names = "--replica-assignment",
            paramLabel = ReplicaAssignment.LABEL,
            description = "The brokers of each added partition. 1:2,2:3 is two partitions.")
    private @Nullable ReplicaAssignment assignment;

    @Override
    Attempt prepare() {
        AddPartitions.Builder request =
                AddPartitions.newBuilder().setTopic(name).setTotal(partitions);
        Optional.ofNullable(assignment).map(ReplicaAssignment::partitions).ifPresent(request::addAllAssignments);
        return (client, tense) -> Outcome.of(
                client.blocking().addPartitions(request.build()),
                tense.of("grow", "Grew") + "topic " + name + " to " + Text.count(partitions, "partition"));
    }
}
