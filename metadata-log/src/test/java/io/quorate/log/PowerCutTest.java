package io.quorate.log;

import static io.quorate.log.Fixtures.NODE;
import static io.quorate.log.StoreLife.STEPS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.ByteString;
import io.quorate.log.TracedDisk.Image;
import io.quorate.raft.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;

/**
 * A killed process keeps its page cache, so only its system calls show what it has synced. This traces the real store,
 * and after each call opens what a power cut could have left: that must hold all that had been acknowledged.
 */
class PowerCutTest {
    private static final boolean CAN_TRACE = canTrace();
    private static final String DATA = "parent/data";

    /** The disk after some call, and how many of the steps had been acknowledged by then. */
    private record Moment(Syscall after, int acknowledged, boolean markSynced, List<Image> images) {}

    @TempDir
    static Path scratch;

    private static final List<Moment> moments = new ArrayList<>();
    private static final Map<String, String> replicasById = new HashMap<>();

    @BeforeAll
    static void traceALife() throws Exception {
        if (!CAN_TRACE) {
            return;
        }
        Path base = Files.createDirectory(scratch.toRealPath().resolve("traced"));
        Path output = base.resolveSibling("output");
        Path mark = base.resolve(DATA).resolve("write.mark");
        // RocksDB renames CURRENT before it has synced the name of the manifest that it points to.
        var disk = new TracedDisk(base, base.resolve(DATA).resolve("rocksdb"), PowerCutTest::isNeverRead);
        int acknowledged = 0;
        boolean dead = false;
        for (Syscall call : trace(base.resolve(DATA), output)) {
            if (call.name().equals("write") && call.path().equals(output)) {
                String line = call.bytes(1).toStringUtf8().strip();
                dead = line.equals(StoreLife.KILLED);
                if (!dead && !line.equals(StoreLife.RESTARTED)) {
                    replicasById.putIfAbsent(line, STEPS.get(++acknowledged).replica());
                    moments.add(new Moment(call, acknowledged, disk.isSynced(mark), List.copyOf(disk.afterPowerCut())));
                }
            } else if (call.path().startsWith(base)
                    && !(dead && (call.isSync() || call.path().equals(mark)))) {
                disk.follow(call);
                moments.add(new Moment(call, acknowledged, false, List.copyOf(disk.afterPowerCut())));
            }
        }
        assertThat(acknowledged).isEqualTo(STEPS.size() - 1);
        assertThat(disk.cached()).as("the trace explains every byte").isEqualTo(imageOf(base));
    }

    @Test
    void d5_aPowerCutWhileADirectoryIsMadeLeavesItBlankOrWhole() throws IOException {
        checkPowerCuts("nothing", "creation");
    }

    @Test
    void e4_aVoteAndAFoundingAreSyncedWithTheirMarkBeforeTheyAreAcknowledged() throws IOException {
        checkPowerCuts("a founding", "a vote");
        for (String step : List.of("a founding", "a vote", "a restart")) {
            assertThat(after(step, step).get(0).markSynced())
                    .as("the mark is synced with " + step)
                    .isTrue();
        }
    }

    @Test
    void r1_entriesAreSyncedBeforeTheyAreAcknowledged() throws IOException {
        checkPowerCuts("entries", "an overwrite");
    }

    @Test
    void s1_aPowerCutAtAnyStepOfASnapshotATrimARestartOrAnInstallLeavesTheOldStateOrTheNew() throws IOException {
        checkPowerCuts("a snapshot", "an installed snapshot");
    }

    @Test
    void d5_aPowerCutDuringARepairNeitherRevivesNorLosesTheDamagedFiles() throws IOException {
        checkPowerCuts("a verdict", "a repair");
    }

    /** The moments at which the last step to be acknowledged was one of these, or one between them. */
    private static List<Moment> after(String firstStep, String lastStep) {
        assumeTrue(CAN_TRACE, "Skipped: this needs a recent strace, and the right to trace a child.");
        List<String> names = STEPS.stream().map(StoreLife.Step::name).toList();
        List<Moment> found = moments.stream()
                .filter(moment -> moment.acknowledged() >= names.indexOf(firstStep)
                        && moment.acknowledged() <= names.indexOf(lastStep))
                .toList();
        assertThat(found).isNotEmpty();
        return found;
    }

    private static void checkPowerCuts(String firstStep, String lastStep) throws IOException {
        Map<Image, String> recovered = new HashMap<>();
        for (Moment moment : after(firstStep, lastStep)) {
            List<String> allowed = STEPS.stream()
                    .skip(moment.acknowledged())
                    .limit(2)
                    .map(step -> step.replica() + ": " + step.state())
                    .toList();
            for (Image image : moment.images()) {
                if (!recovered.containsKey(image)) {
                    recovered.put(image, recover(image));
                }
                assertThat(recovered.get(image))
                        .as(
                                "with %s acknowledged, a power cut after the %s leaves %s",
                                STEPS.get(moment.acknowledged()).name(),
                                moment.after(),
                                image.files().keySet())
                        .isIn(allowed);
            }
        }
    }

    private static String recover(Image image) throws IOException {
        Path base = Files.createTempDirectory(scratch, "cut");
        for (Map.Entry<String, ByteString> file : image.files().entrySet()) {
            if (file.getKey().endsWith("/")) {
                Files.createDirectory(base.resolve(file.getKey()));
            } else {
                Files.write(base.resolve(file.getKey()), file.getValue().toByteArray());
            }
        }
        try (var store = RocksStore.openOrRepair(base.resolve(DATA), NODE)) {
            String state = replicasById.getOrDefault(StoreLife.idOf(store), "new") + ": " + StoreLife.describe(store);
            return store.wasRepaired() && !isSetAsideOnce(base.resolve(DATA)) ? state + ", with files astray" : state;
        } catch (StoreException e) {
            return e.getMessage();
        } finally {
            Disk.deleteTree(base);
        }
    }

    private static boolean isSetAsideOnce(Path data) throws IOException {
        return Disk.list(data.resolve("damaged-1")).size() == 5 && !Files.exists(data.resolve("damaged-2"));
    }

    private static boolean canTrace() {
        try {
            return new ProcessBuilder(strace("true"))
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }

    private static List<String> strace(String lastArgument) {
        var command = new ArrayList<>(List.of("strace"));
        command.addAll(Syscall.STRACE_OPTIONS);
        command.add(lastArgument);
        return command;
    }

    private static List<Syscall> trace(Path data, Path output) throws Exception {
        // Unpacked here, so that its megabytes stay out of the trace.
        String library = Environment.getJniLibraryFileName("rocksdb");
        try (InputStream packed = RocksDB.class.getResourceAsStream("/" + library)) {
            Files.copy(packed, scratch.resolve(library));
        }
        Path trace = scratch.resolve("trace");
        List<String> command = strace("--output=" + trace);
        command.addAll(Fixtures.javaCommand("-Djava.library.path=" + scratch, StoreLife.class, data));
        Process life = new ProcessBuilder(command)
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        assertThat(life.waitFor()).isZero();
        return Files.readAllLines(trace).stream().map(Syscall::parse).toList();
    }

    /** Leaving these out spares many images that differ in nothing else. */
    private static boolean isNeverRead(Path file) {
        return file.toString().matches(".*/(rocksdb/(LOG|LOCK|OPTIONS).*|native)");
    }

    private static Image imageOf(Path base) throws IOException {
        var image = new Image(new TreeMap<>());
        try (Stream<Path> files = Files.walk(base)) {
            for (Path file : files.skip(1).filter(file -> !isNeverRead(file)).toList()) {
                if (Files.isDirectory(file)) {
                    image.files().put(base.relativize(file) + "/", ByteString.EMPTY);
                } else {
                    image.files().put(base.relativize(file).toString(), ByteString.copyFrom(Files.readAllBytes(file)));
                }
            }
        }
        return image;
    }
}
