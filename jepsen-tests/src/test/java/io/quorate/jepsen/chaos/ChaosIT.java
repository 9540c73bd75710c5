package io.quorate.jepsen.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/**
 * {@code -Dchaos.minutes} makes it the long form, which also takes {@code -Dchaos.seed} and {@code -Dchaos.nodes}. Several
 * sizes, as in {@code -Dchaos.nodes=3,5,7}, run side by side.
 */
class ChaosIT {
    @Test
    void staysSafeUnderFaultsAndRecoversAfterThem() throws InterruptedException {
        Duration duration = Duration.ofMinutes(Long.parseLong(System.getProperty("chaos.minutes", "0")));
        long seed = Long.parseLong(System.getProperty("chaos.seed", "1"));
        List<Callable<Report>> runs = Splitter.on(',')
                .splitToStream(System.getProperty("chaos.nodes", "3"))
                .map(size -> new Plan(Integer.parseInt(size), duration, seed))
                .distinct()
                .<Callable<Report>>map(plan -> () -> run(plan))
                .toList();

        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            assertThat(threads.invokeAll(runs))
                    .map(Futures::getUnchecked)
                    .flatMap(Report::problems)
                    .isEmpty();
        } finally {
            threads.shutdownNow();
        }
    }

    private static Report run(Plan plan) throws IOException {
        Path directory = Path.of("target", "chaos", plan.name()).toAbsolutePath();
        Report report = Run.of(plan, directory);
        System.out.println(report.summary() + "See " + directory.resolve("timeline.html"));
        return report;
    }
}
