package io.quorate.benchmarks.library;

import com.google.common.base.Throwables;
import io.quorate.benchmarks.work.LoadLines;
import io.quorate.benchmarks.work.Operation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a library's node is started with. Whichever node leads runs the load, and leaves its rate in a file. */
record NodeArguments(int id, Path directory, List<String> voters, Duration warmup, Duration duration) {
    static final int ENTRY_BYTES = 100;

    static NodeArguments parse(String[] words) {
        return new NodeArguments(
                Integer.parseInt(words[0]),
                Path.of(words[1]),
                List.of(words).subList(4, words.length),
                Duration.parse(words[2]),
                Duration.parse(words[3]));
    }

    List<String> toWords() {
        return Stream.concat(Stream.of(id, directory, warmup, duration).map(Object::toString), voters.stream())
                .toList();
    }

    Path dataDir() {
        return directory.resolve("node-" + id);
    }

    Path result() {
        return directory.resolve("result");
    }

    /** Runs the load once this node leads, and ends the process if it fails. */
    void driveOnceLeading(Supplier<Boolean> leads, Operation append) throws Exception {
        while (!leads.get()) {
            Thread.sleep(200);
        }
        try {
            double rate = append.measure(LoadLines.IN_FLIGHT, warmup, duration).getOpsPerSecond();
            Files.move(Files.writeString(directory.resolve("unfinished"), Double.toString(rate)), result());
        } catch (RuntimeException e) {
            System.err.println(Throwables.getStackTraceAsString(e));
            System.exit(1);
        }
        Thread.sleep(Long.MAX_VALUE);
    }
}
