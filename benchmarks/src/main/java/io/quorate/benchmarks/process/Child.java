package io.quorate.benchmarks.process;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that the kernel kills when this one ends, even if this one is killed or the child is frozen. */
public final class Child {
    /** The signal follows the death of the parent <i>thread</i>, so children are started by one that never ends. */
    private static final ExecutorService PARENT = Executors.newSingleThreadExecutor(
            new ThreadFactoryBuilder().setNameFormat("parent").setDaemon(true).build());

    private static final Pattern ADDRESS = Pattern.compile("0x(\\p{XDigit}+)");
    private static final Pattern MAPPING = Pattern.compile("(\\p{XDigit}+)-");

    private final Process process;

    private Child(Process process) {
        this.process = process;
    }

    public static Child start(ProcessBuilder builder) throws Exception {
        var command = new ArrayList<>(List.of("setpriv", "--pdeathsig", "KILL"));
        command.addAll(builder.command());
        return new Child(PARENT.submit(() -> builder.command(command).start()).get());
    }

    /** Runs a command to its end, which must be a success, and returns what it printed. */
    @CanIgnoreReturnValue
    public static String run(ProcessBuilder builder) throws Exception {
        Child child = start(builder.redirectErrorStream(true));
        String output = new String(child.process.getInputStream().readAllBytes(), UTF_8);
        verify(child.awaitExit() == 0, "%s failed: %s", builder.command(), output);
        return output;
    }

    public int awaitExit() throws InterruptedException {
        return process.waitFor();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public void kill() {
        process.destroyForcibly();
    }

    public void killAndWait() {
        process.destroyForcibly().onExit().join();
    }

    public void terminate() {
        process.destroy();
    }

    public void freeze() throws Exception {
        run(new ProcessBuilder("sh", "-c", "kill -STOP " + process.pid()));
    }

    /** What is left of a JVM's heap after a full collection, which this causes. */
    public double liveHeapMib() throws Exception {
        String total = jcmd("GC.class_histogram")
                .lines()
                .filter(line -> line.startsWith("Total"))
                .findAny()
                .orElseThrow();
        return Long.parseLong(word(total, 2)) / (double) (1 << 20);
    }

    /** A JVM's resident memory outside the addresses of its heap. */
    public double nativeMib() throws Exception {
        LongSummaryStatistics heap = ADDRESS.matcher(jcmd("GC.heap_info"))
                .results()
                .mapToLong(address -> Long.parseLong(address.group(1), 16))
                .summaryStatistics();
        verify(heap.getCount() > 0, "this collector does not say where its heap is");
        long kib = 0;
        boolean inHeap = false;
        for (String line : Files.readAllLines(Path.of("/proc/" + process.pid() + "/smaps"))) {
            Matcher mapping = MAPPING.matcher(line);
            if (mapping.lookingAt()) {
                long start = Long.parseUnsignedLong(mapping.group(1), 16);
                inHeap = start >= heap.getMin() && start < heap.getMax();
            } else if (!inHeap && line.startsWith("Rss:")) {
                kib += Long.parseLong(word(line, 1));
            }
        }
        return kib / 1024.0;
    }

    private String jcmd(String command) throws Exception {
        return run(new ProcessBuilder(Layout.jdkTool("jcmd"), Long.toString(process.pid()), command));
    }

    private static String word(String line, int index) {
        return Splitter.onPattern("\\s+").omitEmptyStrings().splitToList(line).get(index);
    }
}
