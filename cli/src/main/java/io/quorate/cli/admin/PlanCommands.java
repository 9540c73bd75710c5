package io.quorate.cli.admin;

import io.quorate.cli.options.ClientOptions;
import io.quorate.cli.options.Confirmation;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.proto.api.PlanStatus;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "plan",
        description = "Look at, wait for or cancel the moves of a drain, a rebalance or a new replication factor.",
        subcommands = {PlanCommands.Status.class, PlanCommands.Follow.class, PlanCommands.Cancel.class})
public final class PlanCommands {
    @Command(name = "status", description = "Show how far the plan has come, and what it is waiting for.")
    static final class Status extends ReadCommand<PlanStatus> {
        @Override
        PlanStatus read(BlockingClient client, Freshness freshness) {
            return client.describePlan(freshness);
        }

        @Override
        void show(PlanStatus status, PrintWriter out) {
            PlanViews.status(status, out);
        }
    }

    @Command(name = "follow", description = "Wait for the plan to end.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Follow implements Runnable {
        @Mixin
        private ClientOptions options;

        @Override
        public void run() {
            PlanStatus last = options.call(client -> new PlanFollower(client, options)
                    .follow(client.describePlan(Freshness.LINEARIZABLE).getId()));
            options.print(last, out -> PlanViews.status(last, out));
            PlanFollower.requireDone(last);
        }
    }

    @Command(
            name = "cancel",
            description = "Undo the moves in flight, and begin no more. Finished moves and cordons stay.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Cancel extends WriteCommand {
        @Mixin
        private Confirmation confirmation;

        @Override
        void confirm(Runnable showPlan) {
            confirmation.ask(showPlan, "Replicas that are half copied will be dropped. Cancel?");
        }

        @Override
        Attempt prepare() {
            return (client, tense) ->
                    Outcome.of(client.blocking().cancelPlan(), tense.of("cancel", "Cancelled") + "the plan");
        }
    }
}
