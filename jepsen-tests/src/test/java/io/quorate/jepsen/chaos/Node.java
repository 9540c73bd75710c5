package io.quorate.jepsen.chaos;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.quorate.cli.run.NodeCommand;
import io.quorate.transport.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** A controller or a broker through all its processes, which share a port, a data directory and a log file. */
final class Node {
    private static final String LAUNCHER = System.getProperty("quorate.launcher");
    private static final String SMALL_JVM = "-Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
    private static final Pattern ALARM = Pattern.compile("^\\s+at |^error: | ERROR |Exception");
    private static final String DAMAGE_FOUND = "is damaged";

    final int id;
    final String name;
    final Address address;
    final Path dataDir;

    /** Its files have been harmed, and it has not yet come up on them. Only then may it report damage. */
    volatile boolean damaged;

    /** It is being removed from the quorum, and so is to stop by itself. */
    volatile boolean leaving;

    private final String role;
    private final Path log;
    private final String jvmOptions;
    private final List<String> problems = new CopyOnWriteArrayList<>();
    private volatile Process process;
    private volatile boolean meantToRun;
    private int linesJudged;

    Node(String role, int id, Path directory, Network network) {
        this.role = role;
        this.id = id;
        this.name = role + "-" + id;
        this.address = network.reserve(name);
        this.dataDir = directory.resolve("data").resolve(name);
        this.log = directory.resolve(name + ".log");
        this.jvmOptions = SMALL_JVM + " " + network.jvmOptionsFor(name);
    }

    void launch(List<String> options) {
        // However this JVM ends, the node's input ends with it.
        var command = new ArrayList<>(List.of(LAUNCHER, "run", role, NodeCommand.STOP_WITH_STDIN));
        command.addAll(List.of("--id=" + id, "--listen=" + address, "--data-dir=" + dataDir));
        command.addAll(options);
        var builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().keySet().removeIf(variable -> variable.startsWith("QUORATE_"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("QUORATE_JAVA_OPTS", jvmOptions);
        process = start(builder);
        meantToRun = true;
    }

    void awaitListening() {
        Patience.until(name + " listens", () -> {
            verify(process.isAlive(), "%s did not start", name);
            assertThatCode(() -> new Socket(address.host(), address.port()).close())
                    .doesNotThrowAnyException();
        });
        judgeLog();
        damaged = false;
    }

    void kill() {
        noticeExit();
        meantToRun = false;
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Stops it as a service manager would. */
    void terminate() {
        noticeExit();
        meantToRun = false;
        signal("TERM");
        awaitCleanExit();
    }

    void awaitCleanExit() {
        Patience.until(name + " stops", () -> assertThat(process.isAlive()).isFalse());
        meantToRun = false;
        verify(process.exitValue() == 0, "%s stopped with status %s", name, process.exitValue());
    }

    void signal(String signal) {
        Process kill = start(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()));
        verify(kill.onExit().join().exitValue() == 0, "%s was not there to be sent %s", name, signal);
    }

    void deleteData() {
        try {
            MoreFiles.deleteRecursively(dataDir, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its exits that nobody asked for, and its lines that no healthy node logs. */
    List<String> problems() {
        noticeExit();
        judgeLog();
        return problems;
    }

    long timesLogged(String words) {
        return logLines().stream().filter(line -> line.contains(words)).count();
    }

    /** How often it has set its files aside. */
    long damageFound() {
        return timesLogged(DAMAGE_FOUND);
    }

    private List<String> logLines() {
        try {
            String text = Files.exists(log) ? new String(Files.readAllBytes(log), UTF_8) : "";
            return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void noticeExit() {
        if (meantToRun && !process.isAlive() && !(leaving && process.exitValue() == 0)) {
            meantToRun = false;
            problems.add("%s exited with status %d".formatted(name, process.exitValue()));
        }
    }

    private synchronized void judgeLog() {
        List<String> all = logLines();
        List<String> fresh = all.subList(linesJudged, all.size());
        linesJudged = all.size();
        fresh.stream()
                .filter(line -> line.contains(DAMAGE_FOUND)
                        ? !damaged
                        : ALARM.matcher(line).find())
                .limit(3)
                .forEach(line -> problems.add(name + " logged: " + line));
    }

    private static Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
