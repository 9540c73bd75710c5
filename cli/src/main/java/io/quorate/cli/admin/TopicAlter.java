package io.quorate.cli.admin;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.options.ReplicaAssignment;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.metadata.Words;
import io.quorate.proto.api.AddPartitions;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.TopicFactor;
import io.quorate.proto.api.TopicInfo;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "alter",
        description =
                "Add partitions to a topic, so that keys map to other ones than before, or change its replication factor.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TopicAlter extends WaitableWrite {
    @Parameters(paramLabel = "NAME", description = "The topic.")
    private String name;

    @Option(names = "--partitions", paramLabel = "N", description = "How many it is to have in all.")
    private @Nullable Integer partitions;

    @Option(names = "--replication-factor", paramLabel = "N", description = "Copies or drops replicas, after asking.")
    private @Nullable Integer factor;

    @Option(
            names = "--replica-assignment",
            paramLabel = ReplicaAssignment.LABEL,
            description = "The brokers of each added partition. 1:2,2:3 is two partitions.")
    private @Nullable ReplicaAssignment assignment;

    @Mixin
    private PlanOptions plan;

    @Override
    Attempt prepare() {
        if (partitions == null && (factor == null || assignment != null)) {
            throw CommandFailure.usage(
                    assignment != null
                            ? "--replica-assignment needs --partitions."
                            : "Give --partitions, --replication-factor or both.");
        }
        if (factor == null) {
            return (client, tense) -> grow(client, tense);
        }
        PlanGoal goal = PlanGoal.newBuilder()
                .addFactors(TopicFactor.newBuilder().setTopic(name).setReplicationFactor(factor))
                .build();
        return (client, tense) ->
                partitions == null ? plan.start(client.blocking(), goal, tense) : growAndMove(client, goal, tense);
    }

    private Outcome grow(QuorateClient client, Tense tense) {
        int total = verifyNotNull(partitions);
        AddPartitions.Builder request =
                AddPartitions.newBuilder().setTopic(name).setTotal(total);
        Optional.ofNullable(assignment).map(ReplicaAssignment::partitions).ifPresent(request::addAllAssignments);
        return Outcome.of(
                client.blocking().addPartitions(request.build()),
                tense.of("grow", "Grew") + "topic " + name + " to " + Words.count(total, "partition"));
    }

    private Outcome growAndMove(QuorateClient client, PlanGoal goal, Tense tense) {
        TopicInfo topic = client.blocking()
                .describeTopics(List.of(name), Freshness.LINEARIZABLE)
                .getTopics(0);
        if (topic.getPartitionsCount() == verifyNotNull(partitions)) {
            // So that the command can be repeated after it was interrupted.
            return plan.start(client.blocking(), goal, tense);
        }
        Outcome planned = plan.start(client.dryRun().blocking(), goal, Tense.PLANNED);
        Outcome grown = grow(client, tense);
        try {
            Outcome moved = tense == Tense.PLANNED ? planned : plan.start(client.blocking(), goal, tense);
            return new Outcome(moved.json(), grown.forPeople().andThen(moved.forPeople()), moved.offset(), null);
        } catch (QuorateException e) {
            return grown.failing(new CommandFailure(
                    ExitStatus.PARTLY_DONE, e.reason().name(), "The partitions were added. " + e.getMessage()));
        }
    }

    @Override
    void confirm(Runnable showPlan) {
        if (factor != null) {
            plan.confirm(showPlan);
        }
    }

    @Override
    void afterwards(BlockingClient client, long offset) {
        super.afterwards(client, plan.await(client, options, offset));
    }
}
