package io.quorate.cli.admin;

import io.quorate.client.BlockingClient;
import io.quorate.proto.api.PlanGoal;
import picocli.CommandLine.Mixin;

/** A command that shows a plan of moves, starts it and waits for it. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class PlanCommand extends WriteCommand {
    @Mixin
    private PlanOptions plan;

    abstract PlanGoal goal();

    @Override
    final Attempt prepare() {
        return (client, tense) -> plan.start(client.blocking(), goal(), tense);
    }

    @Override
    final void confirm(Runnable showPlan) {
        plan.confirm(showPlan);
    }

    @Override
    final void afterwards(BlockingClient client, long offset) {
        plan.await(client, options, offset);
    }
}
