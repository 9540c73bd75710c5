package io.quorate.cli.admin;

import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.metadata.Words;
import io.quorate.proto.api.BrokerList;
import io.quorate.proto.api.PlanGoal;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "broker",
        description = "List, cordon, drain and forget brokers.",
        subcommands = {
            BrokerCommands.ListAll.class,
            BrokerCommands.Cordon.class,
            BrokerCommands.Uncordon.class,
            BrokerCommands.Drain.class,
            BrokerUnregister.class
        })
public final class BrokerCommands {
    @Command(name = "list", description = "List the registered brokers and their states.")
    static final class ListAll extends ReadCommand<BrokerList> {
        @Override
        BrokerList read(BlockingClient client, Freshness freshness) {
            return client.listBrokers(freshness);
        }

        @Override
        void show(BrokerList list, PrintWriter out) {
            Views.brokers(list.getBrokersList(), out);
            Views.conclude(Words.count(list.getBrokersCount(), "broker"), list.getOffset(), out);
        }
    }

    @Command(name = "cordon", description = "Give a broker no new replica.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Cordon extends WriteCommand {
        @Parameters(paramLabel = "ID", description = "The broker.")
        private int id;

        @Override
        Attempt prepare() {
            return (client, tense) -> Outcome.of(
                    client.blocking().cordonBroker(id, true), tense.of("cordon", "Cordoned") + "broker " + id);
        }
    }

    @Command(name = "uncordon", description = "Let a broker take new replicas again.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Uncordon extends WriteCommand {
        @Parameters(paramLabel = "ID", description = "The broker.")
        private int id;

        @Override
        Attempt prepare() {
            return (client, tense) -> Outcome.of(
                    client.blocking().cordonBroker(id, false), tense.of("uncordon", "Uncordoned") + "broker " + id);
        }
    }

    @Command(name = "drain", description = "Cordon brokers and move all their replicas away, after asking.")
    static final class Drain extends PlanCommand {
        @Parameters(paramLabel = "ID", arity = "1..*", split = ",", description = "The brokers.")
        private List<Integer> ids = new ArrayList<>();

        @Override
        PlanGoal goal() {
            return PlanGoal.newBuilder().addAllDrain(ids).build();
        }
    }
}
