package io.quorate.cli.install;

import static com.google.common.base.Verify.verifyNotNull;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * Makes the archive for the JVM's class-data sharing, where the launcher looks for it. An ahead-of-time cache would load every
 * class at each start, which costs a short command more than it saves.
 */
@Command(
        name = "archive-classes",
        description = "Make every command start sooner, with a class archive in the installation's directory.",
        footer = "%nRun it again after moving Quorate or updating Java. Until then the archive is ignored.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ArchiveClassesCommand implements Runnable {
    private static final String ARCHIVE = "classes.jsa";
    private static final String CLASS_LIST = "classes.txt";

    /** By name, since it runs the whole command, this package included. */
    private static final String REHEARSAL = "io.quorate.cli.Rehearsal";

    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        Path launcher = Path.of(verifyNotNull(System.getProperty("quorate.launcher"), "not started by bin/quorate"));
        Path archive = verifyNotNull(launcher.getParent()).resolveSibling(ARCHIVE);
        try {
            write(archive);
        } catch (IOException e) {
            throw CommandFailure.configuration(
                    "Cannot write " + archive + " (" + e + "). Run this as the user who installed Quorate.");
        }
        spec.commandLine().getOut().println("Wrote " + archive + ".");
        spec.commandLine().getOut().flush();
    }

    private static void write(Path archive) throws IOException {
        Path scratch = Files.createTempDirectory(archive.getParent(), "archiving-");
        try {
            java(scratch, "-XX:TieredStopAtLevel=1", "-XX:DumpLoadedClassList=" + CLASS_LIST, REHEARSAL);
            java(scratch, "-Xshare:dump", "-XX:SharedClassListFile=" + CLASS_LIST, "-XX:SharedArchiveFile=" + ARCHIVE);
            // A rename leaves running nodes the old file, which they have mapped, and shows nobody half of the new one.
            Files.move(scratch.resolve(ARCHIVE), archive, ATOMIC_MOVE);
        } finally {
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private static void java(Path directory, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        Path log = directory.resolve("output");
        var builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        // The rehearsal must not pick up the address or the certificate of a real cluster.
        builder.environment().keySet().removeIf(name -> name.startsWith("QUORATE_"));
        int status = builder.start().onExit().join().exitValue();
        if (status != 0) {
            throw new CommandFailure(
                    ExitStatus.REFUSED,
                    "ARCHIVE_FAILED",
                    "No archive was made, and Quorate works without one. Java exited with status " + status + ": "
                            + Iterables.getLast(Files.readAllLines(log), "no message."));
        }
    }
}
