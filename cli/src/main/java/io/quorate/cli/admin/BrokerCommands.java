package io.quorate.cli.admin;

import io.quorate.cli.console.Text;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.proto.api.BrokerList;
import java.io.PrintWriter;
import picocli.CommandLine.Command;

@Command(
        name = "broker",
        description = "Look at the brokers, or forget one.",
        subcommands = {BrokerCommands.ListAll.class, BrokerUnregister.class})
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
            Views.conclude(Text.count(list.getBrokersCount(), "broker"), list.getOffset(), out);
        }
    }
}
