package io.quorate.cli.admin;

import io.quorate.cli.options.ClientOptions;
import io.quorate.client.BlockingClient;
import io.quorate.client.QuorateClient;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that changes the metadata. Its plan is the same write as a dry run, so the two cannot disagree. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class WriteCommand implements Runnable {
    /** Makes the write through that client, whose writes are dry runs if the tense is {@link Tense#PLANNED}. */
    interface Attempt {
        Outcome make(QuorateClient client, Tense tense);
    }

    @Option(names = "--dry-run", description = "Show what would happen, and change nothing.")
    private boolean dryRun;

    @Mixin
    ClientOptions options;

    /** Checks the arguments, and returns the way to make the write. */
    abstract Attempt prepare();

    /** Throws unless the write may go ahead. */
    void confirm(Runnable showPlan) {}

    /** Runs once something has been done, and printed. */
    void afterwards(BlockingClient client, long offset) {}

    @Override
    public final void run() {
        Attempt attempt = prepare();
        try (QuorateClient client = options.connect()) {
            Supplier<Outcome> plan = () -> attempt.make(client.dryRun(), Tense.PLANNED);
            if (!dryRun) {
                confirm(() -> show(plan.get()));
            }
            Outcome outcome = dryRun ? plan.get() : attempt.make(client, Tense.DONE);
            options.print(outcome.json(), outcome.forPeople());
            if (!dryRun && outcome.anyDone()) {
                afterwards(client.blocking(), outcome.offset());
            }
            outcome.checkAllDone();
        }
    }

    private void show(Outcome plan) {
        plan.forPeople().accept(options.err());
        if (!plan.anyDone()) {
            plan.checkAllDone();
        }
    }
}
