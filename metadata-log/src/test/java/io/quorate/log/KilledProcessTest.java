package io.quorate.log;

import static io.quorate.log.Fixtures.NODE;
import static io.quorate.log.Fixtures.append;
import static io.quorate.log.Fixtures.entries;
import static io.quorate.log.Fixtures.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledProcessTest {
    @TempDir
    Path directory;

    @TempDir
    Path temporary;

    /** Appends until it is killed, and prints each index that is acknowledged. */
    static final class Appender {
        private Appender() {}

        public static void main(String[] arguments) {
            var store = RocksStore.open(Path.of(arguments[0]), NODE);
            for (long index = store.recovered().lastIndex() + 1; index < Long.MAX_VALUE; index++) {
                write(store, append(index, index, 1));
                System.out.println(index);
            }
        }
    }

    @Test
    void k5_killsLoseNoWriteAndLeaveNoLibraryBehind() throws Exception {
        long acknowledged = 0;
        for (int kill = 0; kill < 3; kill++) {
            Process appender = startAppender();
            try (BufferedReader output = appender.inputReader(UTF_8)) {
                assertThat(Long.parseLong(output.readLine())).isGreaterThan(acknowledged);
                assertThatThrownBy(() -> RocksStore.open(directory, NODE)).hasMessageContaining("is in use");
                appender.toHandle().destroyForcibly();
                acknowledged = output.lines().mapToLong(Long::parseLong).max().orElse(acknowledged + 1);
            } finally {
                appender.destroyForcibly().waitFor();
            }
        }
        assertThat(temporary).isEmptyDirectory();
        assertThat(directory.resolve("native")).doesNotExist();
        try (var store = RocksStore.open(directory, NODE)) {
            assertThat(store.entries(1, acknowledged, Integer.MAX_VALUE)).isEqualTo(entries(1, acknowledged, 1, 100));
        }
    }

    private Process startAppender() throws IOException {
        return new ProcessBuilder(Fixtures.javaCommand("-Djava.io.tmpdir=" + temporary, Appender.class, directory))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }
}
