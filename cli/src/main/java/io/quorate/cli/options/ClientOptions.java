package io.quorate.cli.options;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Message;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.Json;
import io.quorate.cli.console.Line;
import io.quorate.cli.console.Text;
import io.quorate.client.BlockingClient;
import io.quorate.client.BrokerClient;
import io.quorate.client.QuorateClient;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.transport.Address;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every client command takes: where to connect, how long to wait, and how to print. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ClientOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Mixin
    private QuorumOption quorum;

    @Mixin
    private TlsOption tls;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            defaultValue = "10s",
            description = "How long to go without progress. Default: ${DEFAULT-VALUE}.")
    private Duration timeout;

    @Option(names = "--json", description = "Print JSON, for scripts.")
    private boolean json;

    public QuorateClient connect() {
        return checked().tls(tls.load()).readOnlyFromNamed(true).build();
    }

    /** Connects for one call. */
    public <T> T call(Function<BlockingClient, T> call) {
        try (QuorateClient client = connect()) {
            return call.apply(client.blocking());
        }
    }

    public ClusterMetadata askBroker(Address broker, List<String> topics, OptionalLong atLeast) {
        checked();
        return BrokerClient.of(broker, timeout).tls(tls.load()).describe(topics, atLeast);
    }

    /** Prints the outcome for scripts, or else has it printed for people. */
    public void print(Message outcome, Consumer<PrintWriter> forPeople) {
        PrintWriter out = command.commandLine().getOut();
        if (json) {
            Json.print(outcome, out);
        } else {
            forPeople.accept(out);
        }
        out.flush();
    }

    /** Prints lines of a stream at once, and returns whether the output took them. */
    public boolean printLines(Stream<Line> lines) {
        PrintWriter out = command.commandLine().getOut();
        lines.forEach(line -> {
            if (json) {
                Json.printLine(line.json(), out);
            } else {
                out.println(Text.escape(line.text()));
            }
        });
        out.flush();
        return !out.checkError();
    }

    public Duration timeout() {
        return timeout;
    }

    /** For progress and questions, which must stay out of what a script reads. */
    public PrintWriter err() {
        return command.commandLine().getErr();
    }

    @CanIgnoreReturnValue
    private QuorateClient.Builder checked() {
        return CommandFailure.checking(
                () -> QuorateClient.builder(quorum.addresses()).timeout(timeout));
    }
}
