package io.quorate.cli.backup;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.ClientOptions;
import io.quorate.cli.options.FreshnessOptions;
import io.quorate.client.backup.BackupFile;
import io.quorate.client.backup.BackupFileException;
import io.quorate.metadata.Uuids;
import io.quorate.proto.Histories;
import io.quorate.proto.api.Backup;
import io.quorate.proto.cli.BackupSaved;
import io.quorate.server.backup.Survivor;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "save",
        description = "Save all metadata, secrets included, from the quorum or from one stopped controller.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BackupSave implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(
            paramLabel = "FILE",
            description =
                    "The file to write. An earlier backup of this cluster there is replaced once this one is safe.")
    private Path file;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Read this stopped controller's directory, for when the majority is lost.")
    private @Nullable Path dataDir;

    @Mixin
    private ClientOptions options;

    @Mixin
    private FreshnessOptions freshness;

    @Override
    public void run() {
        if (dataDir == null) {
            save(options.call(client -> client.takeBackup(freshness.freshness())), BackupSaved.newBuilder());
        } else {
            Survivor survivor = readSurvivor(dataDir);
            save(survivor.backup(), BackupSaved.newBuilder().setTerm(survivor.lastTerm()));
        }
    }

    private void save(Backup backup, BackupSaved.Builder report) {
        try {
            BackupFile.write(file, backup);
        } catch (BackupFileException e) {
            throw new CommandFailure(ExitStatus.REFUSED, "BACKUP_NOT_SAVED", e.getMessage());
        }
        BackupSaved saved = report.setOffset(backup.getOffset())
                .setClusterId(backup.getHistory().getClusterId())
                .setFoundingId(
                        Uuids.fromProto(backup.getHistory().getFoundingId()).toString())
                .setFile(file.toString())
                .build();
        options.print(saved, out -> {
            out.println(Text.escape("Saved %s to %s at offset %d."
                    .formatted(Histories.describe(backup.getHistory()), file, backup.getOffset())));
            if (saved.hasTerm()) {
                out.println(
                        "Its log ends in term %d. Of several survivors, restore the highest term, and within that the highest offset."
                                .formatted(saved.getTerm()));
            }
        });
    }

    private Survivor readSurvivor(Path directory) {
        for (String option : List.of("--quorum", "--stale", "--at-least")) {
            if (command.commandLine().getParseResult().hasMatchedOption(option)) {
                throw CommandFailure.usage(
                        "--data-dir and %s contradict each other. Give one of them.".formatted(option));
            }
        }
        return Survivor.read(directory);
    }
}
