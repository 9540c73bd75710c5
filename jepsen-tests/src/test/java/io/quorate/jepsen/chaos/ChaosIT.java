package io.quorate.jepsen.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** {@code -Dchaos.size}, {@code -Dchaos.seconds} and {@code -Dchaos.seed} make it the long form. */
class ChaosIT {
    @Test
    void staysSafeUnderFaultsAndRecoversAfterThem() throws IOException {
        var plan = new Plan(
                Integer.getInteger("chaos.size", 3),
                Duration.ofSeconds(Long.getLong("chaos.seconds", 20)),
                Long.getLong("chaos.seed", 1));
        Path directory = Path.of("target", "chaos", plan.size() + "-nodes-seed-" + plan.seed())
                .toAbsolutePath();

        Report report = Run.of(plan, directory);

        System.out.println(report.summary() + "See " + directory.resolve("timeline.html"));
        assertThat(report.problems())
                .as("the problems of the run in %s", directory)
                .isEmpty();
    }
}
