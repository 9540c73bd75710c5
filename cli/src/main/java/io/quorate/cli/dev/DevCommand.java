package io.quorate.cli.dev;

import com.google.common.base.Joiner;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.StopSignal;
import io.quorate.cli.console.Table;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.QuorumOption;
import io.quorate.cli.options.TlsOption;
import io.quorate.metadata.Words;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "dev", description = "Run a whole cluster on this machine, as separate processes, until Ctrl-C.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DevCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Option(names = "--controllers", paramLabel = "N", defaultValue = "3", description = "1, 3, 5 or 7. Default: 3.")
    private int controllers;

    @Option(names = "--brokers", paramLabel = "N", defaultValue = "3", description = "Default: 3.")
    private int brokers;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            defaultValue = "" + QuorumOption.DEFAULT_PORT,
            description =
                    "Controllers listen from here on, brokers from 100 higher, and dashboards from 200. Default: ${DEFAULT-VALUE}.")
    private int port;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Keep the data here. Default: it is temporary.")
    private @Nullable Path dataDir;

    @Option(
            names = "--kafka",
            paramLabel = "KAFKA_HOME",
            description = "Run Apache Kafka's brokers, from an unpacked Kafka or a folder of its jars.")
    private @Nullable Path kafka;

    /** How the user calls us, so that the commands that we suggest can be pasted. */
    private final String quorate = Objects.requireNonNullElse(System.getenv("QUORATE_COMMAND"), "quorate");

    @Override
    public void run() {
        Layout layout = CommandFailure.checking(() -> Layout.of(controllers, brokers, port, kafka != null));
        KafkaHome kafkaHome = kafka == null ? null : KafkaHome.at(kafka);
        layout.checkPortsAreFree();
        CompletableFuture<Void> told = StopSignal.listen();
        PrintWriter err = command.commandLine().getErr();
        try (var cluster = new LocalCluster(quorate, layout, kafkaHome, dataDir)) {
            if (new Startup(layout, cluster, told).run()) {
                welcome(layout, cluster.children());
                reportDeathsUntil(told, cluster.children(), err);
            }
            err.println("Stopping the cluster...");
        }
    }

    private void welcome(Layout layout, List<Child> children) {
        PrintWriter out = command.commandLine().getOut();
        out.println("Quorate is ready: " + Words.count(controllers, "controller") + " and "
                + Words.count(brokers, "broker") + ".");
        out.println();
        var table = new Table("NODE", "ADDRESS", "PID", "LOG");
        children.forEach(child -> table.add(child.name(), child.address(), child.pid(), child.log()));
        table.print(out);
        out.println();
        out.println("Dashboards: "
                + layout.dashboards().values().stream()
                        .map(address -> "http://" + address)
                        .collect(Collectors.joining(" ")));
        out.println();
        if (kafka != null && brokers > 0) {
            out.println(
                    "bootstrap.servers=" + Joiner.on(',').join(layout.brokers().values()));
            out.println();
        }
        out.println("Try this in another terminal:");
        out.println("  export QUORATE_QUORUM=" + layout.quorum());
        suggestNoTls(out);
        List<String> tour = brokers == 0
                ? List.of("quorum status", "bench writes")
                : List.of(
                        "quorum status",
                        "topic create orders --partitions 6",
                        "topic describe orders",
                        "route orders customer-42"
                                + (kafka == null
                                        ? " --broker " + layout.brokers().get(1)
                                        : ""));
        tour.forEach(step -> out.println("  " + quorate + " " + step));
        out.println();
        out.println("Kill a node to see the others take over. Ctrl-C stops them all"
                + (dataDir == null ? " and removes their data." : "."));
        out.flush();
    }

    /** The variable is some other cluster's, since this one has no TLS. */
    private static void suggestNoTls(PrintWriter out) {
        if (System.getenv(TlsOption.VARIABLE) != null) {
            out.println("  unset " + TlsOption.VARIABLE);
        }
    }

    private void reportDeathsUntil(CompletableFuture<Void> told, List<Child> children, PrintWriter err) {
        List<Child> alive = new ArrayList<>(children);
        while (Child.firstToExit(alive, told).join() instanceof Child dead) {
            alive.remove(dead);
            err.println(Text.escape(dead.obituary()) + " To start it again:");
            suggestNoTls(err);
            err.println("  " + Text.escape(dead.commandLine()));
        }
    }
}
