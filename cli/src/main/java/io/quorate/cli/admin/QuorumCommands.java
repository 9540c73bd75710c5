package io.quorate.cli.admin;

import io.quorate.cli.console.Table;
import io.quorate.cli.options.ClientOptions;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.metadata.Words;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.WriteResult;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "quorum",
        description = "Look at the controllers, change them, or move their leadership.",
        subcommands = {
            QuorumCommands.Status.class,
            QuorumCommands.Transfer.class,
            QuorumChange.class,
            QuorumVerify.class
        })
public final class QuorumCommands {
    @Command(name = "status", description = "Show the leader, and how far behind each controller is.")
    static final class Status extends ReadCommand<QuorumStatus> {
        @Override
        QuorumStatus read(BlockingClient client, Freshness freshness) {
            return client.describeQuorum(freshness);
        }

        @Override
        void show(QuorumStatus status, PrintWriter out) {
            var table = new Table("CONTROLLER", "ADDRESS", "ROLE", "REACHABLE", "LAG", "VERSION");
            for (QuorumStatus.Member member : status.getMembersList()) {
                table.add(
                        member.getId(),
                        member.getAddress(),
                        member.getRole(),
                        member.getReachable() ? "yes" : "no",
                        member.getLag() < 0 ? "" : member.getLag(),
                        member.getVersion());
            }
            table.print(out);
            String cluster = status.getClusterId().isEmpty() ? "Not yet founded" : "Cluster " + status.getClusterId();
            Views.conclude(
                    cluster + ": leader " + Words.nodeOrNone(status.getLeaderId()) + ", term " + status.getTerm() + ",",
                    status.getOffset(),
                    out);
        }
    }

    @Command(name = "transfer", description = "Make another controller the leader.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Transfer implements Runnable {
        @Parameters(paramLabel = "ID", description = "The controller that is to lead.")
        private int id;

        @Mixin
        private ClientOptions options;

        @Override
        public void run() {
            WriteResult result = options.call(client -> client.transferLeadership(id));
            options.print(result, out -> Views.conclude("Controller " + id + " leads", result.getOffset(), out));
        }
    }
}
