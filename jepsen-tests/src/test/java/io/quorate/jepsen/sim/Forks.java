package io.quorate.jepsen.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/** Runs the {@link Explorer} in a JVM of its own. */
final class Forks {
    private Forks() {}

    /** Returns what it printed. Classes in the overlay take the place of the product's. */
    static String explore(Path overlay, String mode, long seed, int count) throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-Dlogback.statusListenerClass=ch.qos.logback.core.status.NopStatusListener",
                        "-XX:TieredStopAtLevel=" + (count < 100 ? 1 : 4),
                        "-cp",
                        overlay + File.pathSeparator + System.getProperty("java.class.path"),
                        Explorer.class.getName(),
                        mode,
                        Long.toString(seed),
                        Integer.toString(count))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        } finally {
            process.destroyForcibly();
        }
    }
}
