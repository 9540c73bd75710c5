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
    private final Layout layout;
    private final Path directory;
    private final boolean temporary;
    private final List<Child> controllers = new ArrayList<>();
    private final List<Child> brokers = new ArrayList<>();

    LocalCluster(Layout layout, @Nullable Path dataDir) {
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
        List<String> options = List.of("--voters", new VoterList(layout.controllers()).toString());
        layout.controllers()
                .forEach((id, address) -> controllers.add(new Child("controller", id, address, directory, options)));
    }

    void startBrokers() {
        layout.brokers().forEach((id, address) -> {
            List<String> options = List.of(
                    "--listen", address.toString(), "--quorum", layout.quorum().toString());
            brokers.add(new Child("broker", id, address, directory, options));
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
