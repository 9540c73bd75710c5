package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The test of the simulator. {@code -Dplanted} is a pattern for the bugs to try, and {@code -Dsim.seed} starts the search elsewhere. */
class PlantedBugsTest {
    private static final int MAX_SEEDS = Integer.getInteger("sim.tries", 50_000);

    @Test
    void everyPatchStillFits() throws IOException {
        assertThat(PlantedBug.all())
                .hasSizeGreaterThanOrEqualTo(15)
                .allSatisfy(bug -> assertThat(bug.apply()).isNotEmpty());
    }

    static Stream<PlantedBug> chosen() throws IOException {
        return PlantedBug.all().stream()
                .filter(bug -> bug.name().matches(System.getProperty("planted", "acknowledge-before-sync")));
    }

    @ParameterizedTest
    @MethodSource("chosen")
    void theSimulatorCatches(PlantedBug bug, @TempDir Path overlay) throws IOException {
        bug.compileInto(overlay);

        String outcome = Forks.explore(overlay, "search", Long.getLong("sim.seed", 1), MAX_SEEDS);

        String headline = outcome.lines().findFirst().orElse("").replaceFirst("[\\w.]+Exception: ", "");
        System.out.printf("%-30s %.120s%n", bug.name(), outcome.startsWith(Explorer.CAUGHT) ? headline : "NOT CAUGHT");
        assertThat(outcome).startsWith(Explorer.CAUGHT).doesNotContain("LinkageError", "NoSuchMethodError");
        // Without the bug the same run passes, or it was something else that was caught.
        Simulation.run(Scenario.parse(outcome.substring(outcome.lastIndexOf('=') + 1)), null);
    }
}
