package io.quorate.cli.backup;

import com.google.common.io.BaseEncoding;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Json;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.VoterList;
import io.quorate.client.backup.BackupFile;
import io.quorate.client.backup.BackupFileException;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Backup;
import io.quorate.proto.cli.BackupRestored;
import io.quorate.server.ServerSettings;
import io.quorate.server.backup.Restore;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "restore",
        description = "Make one controller's data directory from a backup. Run it for every voter, with the same file.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BackupRestore implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "FILE", description = "What 'backup save' wrote.")
    private Path file;

    @Option(names = "--id", paramLabel = "ID", required = true, description = "This controller's id among the voters.")
    private int id;

    @Option(
            names = "--voters",
            paramLabel = "ID@HOST:PORT[,...]",
            required = true,
            description = "All 1, 3, 5 or 7 controllers of the new quorum, at any addresses.")
    private VoterList voters;

    @Option(names = "--data-dir", paramLabel = "DIR", required = true, description = "An empty or a new directory.")
    private Path dataDir;

    @Option(
            names = "--supersedes",
            paramLabel = "FOUNDING_ID",
            split = ",",
            description = "A restore that was made since this backup was taken, and that brokers have followed.")
    private List<String> supersedes = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON, for scripts.")
    private boolean json;

    @Override
    public void run() {
        CommandFailure.checking(
                () -> ServerSettings.builder(id, voters.byId(), dataDir).build());
        List<UUID> superseded =
                supersedes.stream().map(BackupRestore::foundingId).toList();
        Backup backup = read();
        Restore restore = CommandFailure.checking(() -> Restore.of(backup, superseded));
        restore.writeTo(dataDir, id);
        print(BackupRestored.newBuilder()
                .setOffset(restore.offset())
                .setClusterId(restore.origin().getClusterId())
                .setBackupOffset(backup.getOffset())
                .addAllAncestors(Uuids.fromProtos(restore.origin().getAncestorsList()).stream()
                        .map(UUID::toString)
                        .toList())
                .setDigest(BaseEncoding.base16()
                        .lowerCase()
                        .encode(restore.origin().getDigest().toByteArray()))
                .setCommand("quorate run controller --id %d --voters %s --data-dir %s"
                        .formatted(id, forShell(voters), forShell(dataDir)))
                .build());
    }

    private Backup read() {
        try {
            return BackupFile.read(file);
        } catch (BackupFileException e) {
            throw new CommandFailure(ExitStatus.REFUSED, "INVALID_BACKUP", e.getMessage());
        }
    }

    private void print(BackupRestored restored) {
        PrintWriter out = command.commandLine().getOut();
        if (json) {
            Json.print(restored, out);
        } else {
            out.println(Text.escape("Restored cluster '%s' as of offset %d. Its new history starts at offset %d."
                    .formatted(restored.getClusterId(), restored.getBackupOffset(), restored.getOffset())));
            out.println(
                    "Make sure that the old controllers are stopped, restore the same file on every voter, and run:");
            out.println("  " + Text.escape(restored.getCommand()));
        }
        out.flush();
    }

    private static UUID foundingId(String text) {
        if (!text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            throw CommandFailure.usage(
                    "'%s' is not a founding id. Copy it from a broker's log, or from its broker.properties."
                            .formatted(text));
        }
        return UUID.fromString(text);
    }

    private static String forShell(Object value) {
        String word = value.toString();
        return word.matches("[\\w@:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
