package io.quorate.cli.admin;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.cli.options.ByteSize;
import io.quorate.cli.options.ClientOptions;
import io.quorate.cli.options.Confirmation;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.metadata.Words;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.PlanPreview;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.StartPlan;
import io.quorate.proto.api.WriteResult;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that start a plan of moves share. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PlanOptions {
    @Option(
            names = "--moves-per-broker",
            paramLabel = "N",
            description = "How many partitions a broker may be gaining or losing at once. Default: 10.")
    private int movesPerBroker;

    @Option(
            names = "--throttle",
            paramLabel = "SIZE",
            description = "How much each of Kafka's brokers may copy in a second, such as 50MB. Default: no limit.")
    private ByteSize throttle = new ByteSize(0);

    @Option(names = "--detach", description = "Return once the plan has begun.")
    private boolean detach;

    @Mixin
    Confirmation confirmation;

    private long startedId = -1;

    void confirm(Runnable showPlan) {
        confirmation.ask(showPlan, "Move them?");
    }

    private StartPlan planFor(PlanGoal goal) {
        return StartPlan.newBuilder()
                .setGoal(goal)
                .setMovesPerBroker(movesPerBroker)
                .setThrottle(throttle.bytes())
                .build();
    }

    /** The preview comes first, since it alone finds that there are too few brokers. */
    Outcome start(BlockingClient client, PlanGoal goal, Tense tense) {
        PlanPreview preview = client.previewPlan(goal, Freshness.LINEARIZABLE);
        WriteResult started = client.startPlan(planFor(goal));
        startedId = tense == Tense.DONE ? started.getPlanStarted().getId() : -1;
        String conclusion = tense.of("change", "Began to change") + Words.count(preview.getPartitions(), "partition")
                + ", with " + Words.count(preview.getCopies(), "replica") + " to copy,";
        return new Outcome(
                preview.toBuilder().setOffset(started.getOffset()).build(),
                out -> {
                    PlanViews.preview(preview, out);
                    Views.conclude(conclusion, started.getOffset(), out);
                },
                started.getOffset(),
                null);
    }

    /** Takes a plan that is running for one that this command has started. */
    void adopt(long id) {
        startedId = id;
    }

    /** Waits for the plan that was started, if one was. Returns the offset at which it was done, or else the one given. */
    @CanIgnoreReturnValue
    long await(BlockingClient client, ClientOptions options, long offset) {
        if (startedId >= 0 && !detach) {
            PlanStatus last = new PlanFollower(client, options).follow(startedId);
            PlanFollower.requireDone(last);
            Views.conclude("Done", last.getOffset(), options.err());
            options.err().flush();
            return Math.max(offset, last.getOffset());
        }
        return offset;
    }
}
