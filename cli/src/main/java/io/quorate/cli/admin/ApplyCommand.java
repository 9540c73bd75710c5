package io.quorate.cli.admin;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Maps;
import io.quorate.cli.admin.TopicDifference.Action;
import io.quorate.cli.admin.TopicDifference.Step;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Table;
import io.quorate.cli.files.TopicFiles;
import io.quorate.cli.files.WantedTopic;
import io.quorate.cli.options.ClientOptions;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.metadata.Words;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.cli.AppliedChanges;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        description = "Make the topics as a YAML file has them. It asks before it moves replicas or deletes.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ApplyCommand implements Runnable {
    @Option(names = "--file", paramLabel = "FILE", required = true, description = "As 'quorate export' prints it.")
    private Path file;

    @Option(names = "--prune", description = "Also delete the topics that the file does not name, but for Kafka's own.")
    private boolean prune;

    @Option(names = "--dry-run", description = "Show the difference, and change nothing.")
    private boolean dryRun;

    @Option(names = "--wait", description = "Return only once every live broker has applied the changes.")
    private boolean waitForBrokers;

    @Mixin
    private PlanOptions plan;

    @Mixin
    private ClientOptions options;

    private final AppliedChanges.Builder results = AppliedChanges.newBuilder();
    private @Nullable CommandFailure failure;

    @Override
    public void run() {
        List<WantedTopic> wanted = TopicFiles.read(file);
        try (QuorateClient client = options.connect()) {
            ClusterMetadata cluster = client.blocking().describeCluster(List.of(), Freshness.LINEARIZABLE);
            var difference = new TopicDifference(wanted, cluster.getTopicsList(), prune);
            if (difference.involvesMoves()) {
                PlanStatus running = client.blocking().describePlan(Freshness.LINEARIZABLE);
                if (running.getState() == PlanStatus.State.RUNNING
                        && difference.leaveTo(running.getPlan().getGoal())) {
                    plan.adopt(running.getId());
                }
            }
            make(client.dryRun(), difference, Tense.PLANNED);
            if (failure != null) {
                throw failure;
            }
            if (!dryRun) {
                if (!difference.steps(Action.REPLICATE).isEmpty()
                        || !difference.steps(Action.DELETE).isEmpty()) {
                    plan.confirmation.ask(() -> table().print(options.err()), "Apply this?");
                } else if (difference.unsetsConfigs()) {
                    plan.confirmation.askOnATerminal(() -> table().print(options.err()), "Apply this?");
                }
                results.clearResults();
                make(client, difference, Tense.DONE);
            }
            results.setOffset(Math.max(results.getOffset(), cluster.getOffset()));
            report();
            if (!dryRun) {
                WaitableWrite.awaitBrokersIf(
                        waitForBrokers, client.blocking(), plan.await(client.blocking(), options, results.getOffset()));
            }
        }
    }

    /** Stops after the first kind of step in which one fails, so that nothing is deleted unless all else went well. */
    private void make(QuorateClient client, TopicDifference difference, Tense tense) {
        for (Action action : Action.values()) {
            Map<String, Step> steps = Maps.uniqueIndex(difference.steps(action), Step::topic);
            if (failure != null || steps.isEmpty()) {
                continue;
            }
            List<TopicResult> outcomes = WriteWindow.send(
                    List.copyOf(steps.keySet()),
                    name -> verifyNotNull(steps.get(name)).write().apply(client));
            if (action == Action.REPLICATE && outcomes.stream().allMatch(TopicResult::hasResult)) {
                TopicResult started = startMoves(client, difference.goal(), tense);
                outcomes = outcomes.stream()
                        .map(checked ->
                                started.toBuilder().setName(checked.getName()).build())
                        .toList();
            }
            outcomes.forEach(outcome -> record(action, verifyNotNull(steps.get(outcome.getName())), outcome));
        }
    }

    private TopicResult startMoves(QuorateClient client, PlanGoal goal, Tense tense) {
        try {
            return TopicResult.newBuilder()
                    .setResult(WriteResult.newBuilder()
                            .setOffset(
                                    plan.start(client.blocking(), goal, tense).offset()))
                    .build();
        } catch (QuorateException e) {
            return TopicResult.newBuilder().setFailure(e.failure()).build();
        }
    }

    private void record(Action action, Step step, TopicResult outcome) {
        AppliedChanges.Item.Builder item = results.addResultsBuilder()
                .setTopic(step.topic())
                .setAction(action.word())
                .setDetail(step.detail())
                .setDone(outcome.hasResult());
        results.setOffset(Math.max(results.getOffset(), outcome.getResult().getOffset()));
        if (outcome.hasFailure()) {
            Failure refusal = outcome.getFailure();
            item.setReason(refusal.getReason().name());
            ExitStatus status = ExitStatus.of(new QuorateException(refusal));
            if (failure == null || status == ExitStatus.UNKNOWN) {
                failure = new CommandFailure(
                        status, item.getReason(), step.place().apply(refusal) + refusal.getMessage());
            }
        }
    }

    private void report() {
        long done = results.getResultsList().stream()
                .filter(AppliedChanges.Item::getDone)
                .count();
        options.print(results.build(), out -> {
            table().print(out);
            Views.conclude(
                    results.getResultsCount() == 0
                            ? "Nothing to change"
                            : (dryRun ? "Would make " : "Made ") + Words.count(done, "change"),
                    results.getOffset(),
                    out);
        });
        if (failure != null) {
            throw done == 0
                    ? failure
                    : new CommandFailure(
                            ExitStatus.PARTLY_DONE,
                            failure.reason(),
                            failure.getMessage() + " Apply again for the rest.");
        }
    }

    private Table table() {
        var table = new Table("ACTION", "TOPIC", "FAILED", "DETAIL").omitIfEmpty("FAILED");
        results.getResultsList()
                .forEach(item -> table.add(item.getAction(), item.getTopic(), item.getReason(), item.getDetail()));
        return table;
    }
}
