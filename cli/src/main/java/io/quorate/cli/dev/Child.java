package io.quorate.cli.dev;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.TlsOption;
import io.quorate.cli.run.NodeCommand;
import io.quorate.transport.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One node's process, with its data and its log side by side in the cluster's directory. */
final class Child {
    private static final String SMALL_JVM = "-Xms32m -Xmx384m";
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(20);

    /** Ctrl-C goes to every process of the terminal. The nodes ignore it, so that we can stop them in order. */
    private static final List<String> IGNORING_THE_TERMINAL =
            List.of("/bin/sh", "-c", "trap '' INT HUP; exec \"$@\"", "sh");

    /** A program that cannot watch its input is stopped from beside it, when our end of the pipe closes. */
    private static final List<String> STOPPED_WITH_STDIN = List.of(
            "/bin/sh", "-c", "trap '' INT HUP; exec 3<&0; (cat <&3; kill $$) >/dev/null 2>&1 & exec \"$@\"", "sh");

    private final String name;
    private final Address address;
    private final Path log;
    private final String commandLine;
    private final Process process;
    private final CompletableFuture<Child> exited;

    /** {@code quorate} is how the user calls us. */
    static Child ofQuorate(String quorate, String kind, int id, Address address, Path directory, List<String> options) {
        String name = kind + "-" + id;
        List<String> arguments = new ArrayList<>(List.of("run", kind, "--id", Integer.toString(id)));
        arguments.addAll(options);
        arguments.addAll(List.of("--data-dir", directory.resolve(name).toString()));
        List<String> command = new ArrayList<>(IGNORING_THE_TERMINAL);
        command.add(verifyNotNull(System.getProperty("quorate.launcher"), "not started by bin/quorate"));
        command.addAll(arguments);
        command.add(NodeCommand.STOP_WITH_STDIN);
        return new Child(name, address, directory, command, quorate + " " + quoted(arguments));
    }

    static Child ofOther(String name, Address address, Path directory, List<String> command) {
        return new Child(
                name,
                address,
                directory,
                Stream.concat(STOPPED_WITH_STDIN.stream(), command.stream()).toList(),
                quoted(command));
    }

    private Child(String name, Address address, Path directory, List<String> command, String commandLine) {
        this.name = name;
        this.address = address;
        this.commandLine = commandLine;
        log = directory.resolve(name + ".log");
        var builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().remove(TlsOption.VARIABLE);
        builder.environment().merge("QUORATE_JAVA_OPTS", SMALL_JVM, (users, ours) -> ours + " " + users);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw CommandFailure.configuration("Cannot start " + name + ": " + e.getMessage() + ".");
        }
        exited = process.onExit().thenApply(ended -> this);
    }

    String name() {
        return name;
    }

    Address address() {
        return address;
    }

    long pid() {
        return process.pid();
    }

    Path log() {
        return log;
    }

    /** What starts this node again, quoted for a shell. */
    String commandLine() {
        return commandLine;
    }

    private static String quoted(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[\\w@:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    /** Completes with the first of the children to exit, unless one of the other events comes before. */
    static CompletableFuture<Object> firstToExit(List<Child> children, CompletableFuture<?>... otherEvents) {
        return CompletableFuture.anyOf(
                Stream.concat(children.stream().map(child -> child.exited), Stream.of(otherEvents))
                        .toArray(CompletableFuture[]::new));
    }

    int exitStatus() {
        return process.exitValue();
    }

    /** How it ended, with its own error if it gave one. */
    String obituary() {
        String ending = name + " (pid " + pid() + ") exited with status " + exitStatus();
        try (Stream<String> lines = Files.lines(log)) {
            String last = lines.reduce("", (earlier, later) -> later);
            return ending + (last.startsWith("error: ") ? ": " + last.substring("error: ".length()) : ".");
        } catch (IOException | UncheckedIOException e) {
            return ending + ", and its log cannot be read.";
        }
    }

    /** Asks it to stop, kills it if it does not, and completes once it is gone. */
    CompletableFuture<Process> stop() {
        process.destroy();
        return process.onExit()
                .completeOnTimeout(process, TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS)
                .thenCompose(ended -> process.destroyForcibly().onExit());
    }
}
