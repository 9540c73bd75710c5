package io.quorate.cli.admin;

import io.quorate.cli.options.Confirmation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "unregister", description = "Forget a broker that is gone for good, after asking.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BrokerUnregister extends WriteCommand {
    @Parameters(paramLabel = "ID", description = "The broker.")
    private int id;

    @Option(names = "--force", description = "Even if it holds replicas.")
    private boolean force;

    @Mixin
    private Confirmation confirmation;

    @Override
    Attempt prepare() {
        return (client, tense) -> Outcome.of(
                client.blocking().unregisterBroker(id, force), tense.of("unregister", "Unregistered") + "broker " + id);
    }

    @Override
    void confirm(Runnable showPlan) {
        confirmation.ask(
                showPlan,
                force ? "Its partitions will lack a replica until the next rebalance. Unregister?" : "Unregister?");
    }
}
