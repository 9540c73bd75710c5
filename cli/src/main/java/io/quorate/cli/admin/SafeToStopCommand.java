package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.ClientOptions;
import io.quorate.proto.api.CheckStop;
import io.quorate.proto.api.StopVerdict;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "safe-to-stop",
        description = "Say whether a node can be stopped now. Exits with 1 if not.",
        subcommands = {SafeToStopCommand.OfController.class, SafeToStopCommand.OfBroker.class})
public final class SafeToStopCommand {
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    abstract static class Check implements Runnable {
        @Parameters(paramLabel = "ID", description = "The node.")
        int id;

        @Mixin
        private ClientOptions options;

        void check(String kind, CheckStop.Builder node) {
            StopVerdict verdict = options.call(client -> client.checkStop(node.build()));
            options.print(verdict, out -> {
                verdict.getReasonsList().forEach(reason -> out.println(Text.escape(reason)));
                Views.conclude(
                        "It is " + (verdict.getSafe() ? "" : "not ") + "safe to stop " + kind + " " + id,
                        verdict.getOffset(),
                        out);
            });
            if (!verdict.getSafe()) {
                throw new CommandFailure(ExitStatus.REFUSED, "NOT_SAFE_TO_STOP", verdict.getReasons(0));
            }
        }
    }

    @Command(name = "controller", description = "No, if the quorum would lose its majority.")
    static final class OfController extends Check {
        @Override
        public void run() {
            check("controller", CheckStop.newBuilder().setControllerId(id));
        }
    }

    @Command(name = "broker", description = "No, if a partition would go offline or below its min.insync.replicas.")
    static final class OfBroker extends Check {
        @Override
        public void run() {
            check("broker", CheckStop.newBuilder().setBrokerId(id));
        }
    }
}
