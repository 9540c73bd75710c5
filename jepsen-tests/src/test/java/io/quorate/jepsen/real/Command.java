package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One run of the {@code quorate} launcher that the build assembled, with its output in files. */
final class Command implements AutoCloseable {
    static final String LAUNCHER = System.getProperty("quorate.launcher");

    /** The optimizing compiler would cost a server that lives for seconds more than it gains. */
    private static final String SHORT_LIVED_JVM =
            "-Xmx384m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0"
                    + " -XX:-VerifySharedSpaces -XX:-UsePerfData";

    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final Process process;
    private final Path stdout;
    private final Path stderr;

    Command(Path outputDirectory, List<String> arguments) {
        this(outputDirectory, LAUNCHER, arguments);
    }

    /** Runs another program in the same way. */
    Command(Path outputDirectory, String program, List<String> arguments) {
        var command = new ArrayList<>(List.of(program));
        command.addAll(arguments);
        try {
            String name = String.join("-", arguments.subList(0, Math.min(4, arguments.size())))
                    .replaceAll("[^\\w-]", "");
            stdout =
                    Files.createTempFile(outputDirectory, name.substring(0, Math.min(40, name.length())) + "-", ".out");
            stderr = Path.of(stdout.toString().replaceFirst("out$", "err"));
            var builder =
                    new ProcessBuilder(command).redirectOutput(stdout.toFile()).redirectError(stderr.toFile());
            builder.environment().remove("QUORATE_QUORUM");
            builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
            builder.environment().put("QUORATE_JAVA_OPTS", SHORT_LIVED_JVM);
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<ProcessHandle> children() {
        return process.children().toList();
    }

    boolean isRunning() {
        return process.isAlive();
    }

    int exitStatus() {
        return process.onExit()
                .orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    String stdout() {
        return read(stdout);
    }

    String stderr() {
        return read(stderr);
    }

    @CanIgnoreReturnValue
    Command succeeds() {
        assertThat(exitStatus()).as(stderr()).isZero();
        return this;
    }

    /** Checks for that exit status, and an error of at most two lines that holds the given words. */
    void fails(int status, String word, String... moreWords) {
        assertThat(exitStatus()).as(stderr()).isEqualTo(status);
        // A server's log lines come before its error.
        List<String> error =
                stderr().lines().filter(line -> !line.contains(" INFO ")).toList();
        assertThat(error).hasSizeBetween(1, 2);
        assertThat(String.join("\n", error)).contains(Lists.asList(word, moreWords));
    }

    @SuppressWarnings("unchecked") // A message's builder builds its own type.
    <T extends Message> T json(T type) {
        succeeds();
        Message.Builder builder = type.newBuilderForType();
        try {
            JsonFormat.parser().ignoringUnknownFields().merge(stdout(), builder);
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError(stdout(), e);
        }
        return (T) builder.build();
    }

    void signal(String name) {
        try {
            assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                            .start()
                            .onExit()
                            .join()
                            .exitValue())
                    .isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Kills it, and any children, as {@code kill -9} would. */
    @Override
    public void close() {
        List<ProcessHandle> children = children();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
