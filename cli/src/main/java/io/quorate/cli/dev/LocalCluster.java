package io.quorate.cli.dev;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.options.VoterList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes' processes and their directory. Closing it leaves no process behind, and no temporary data. */
final class LocalCluster implements AutoCloseable {
    private final String quorate;
    private final @Nullable KafkaHome kafka;
    private final Layout layout;
    private final Path directory;
    private final boolean temporary;
    private final List<Child> controllers = new ArrayList<>();
    private final List<Child> brokers = new ArrayList<>();

    LocalCluster(String quorate, Layout layout, @Nullable KafkaHome kafka, @Nullable Path dataDir) {
        this.quorate = quorate;
        this.kafka = kafka;
        this.layout = layout;
        temporary = dataDir == null;
        try {
            directory = dataDir == null
                    ? Files.createTempDirectory("quorate-dev-")
                    : Files.createDirectories(dataDir.toAbsolutePath());
        } catch (IOException e) {
            throw CommandFailure.configuration("Cannot make the cluster's directory (" + e
                    + "). Give --data-dir a directory that can be written.");
        }
    }

    void startControllers() {
        layout.controllers().forEach((id, address) -> {
            List<String> options = new ArrayList<>(List.of(
                    "--voters",
                    new VoterList(layout.controllers()).toString(),
                    "--http",
                    String.valueOf(layout.dashboards().get(id))));
            if (kafka != null) {
                options.addAll(List.of(
                        "--kafka-listen", String.valueOf(layout.kafkaListeners().get(id))));
            }
            controllers.add(Child.ofQuorate(quorate, "controller", id, address, directory, options));
        });
    }

    void startBrokers(String clusterId) {
        layout.brokers().forEach((id, address) -> {
            List<String> options = List.of(
                    "--listen", address.toString(), "--quorum", layout.quorum().toString());
            brokers.add(
                    kafka == null
                            ? Child.ofQuorate(quorate, "broker", id, address, directory, options)
                            : kafka.startBroker(id, address, layout, clusterId, directory));
        });
    }

    List<Child> children() {
        return Stream.concat(controllers.stream(), brokers.stream()).toList();
    }

    /** Brokers go first, since they need the quorum to shut down cleanly. */
    @Override
    public void close() {
        for (List<Child> group : List.of(brokers, controllers)) {
            CompletableFuture.allOf(group.stream().map(Child::stop).toArray(CompletableFuture[]::new))
                    .join();
        }
        try {
            if (temporary) {
                MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new CommandFailure(
                    ExitStatus.PARTLY_DONE,
                    "CLEANUP_FAILED",
                    "The nodes have stopped, but " + directory + " is left. Remove it.");
        }
    }
}
