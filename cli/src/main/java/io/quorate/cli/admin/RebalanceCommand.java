package io.quorate.cli.admin;

import io.quorate.proto.api.PlanGoal;
import picocli.CommandLine.Command;

@Command(name = "rebalance", description = "Even out replicas and leaders over the brokers and racks, after asking.")
public final class RebalanceCommand extends PlanCommand {
    @Override
    PlanGoal goal() {
        return PlanGoal.newBuilder().setRebalance(true).build();
    }
}
