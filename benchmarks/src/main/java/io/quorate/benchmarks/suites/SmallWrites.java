package io.quorate.benchmarks.suites;

import com.google.common.math.Quantiles;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;

/** Writes one at a time in the background, and says afterwards what the writes of some period cost. */
final class SmallWrites {
    private record Sample(long startedAtMs, double millis) {}

    private final Future<List<Sample>> samples;
    private volatile boolean stopped;

    SmallWrites(Operation writer) {
        samples = Time.inBackground(() -> {
            var taken = new ArrayList<Sample>();
            while (!stopped) {
                taken.add(new Sample(System.currentTimeMillis(), Time.millis(() -> Time.await(writer.get()))));
            }
            return taken;
        });
    }

    /** Stops, and reports on the writes that were under way between those times of the wall clock. */
    void report(String when, long fromMs, long toMs, Notes notes) throws Exception {
        stopped = true;
        List<Double> millis = Time.await(samples).stream()
                .filter(sample -> sample.startedAtMs() <= toMs && sample.startedAtMs() + sample.millis() + 1 >= fromMs)
                .map(Sample::millis)
                .toList();
        notes.add(
                "Small write %s, p50".formatted(when), "ms", Quantiles.median().compute(millis));
        notes.add(
                "Small write %s, p99".formatted(when),
                "ms",
                Quantiles.percentiles().index(99).compute(millis));
        notes.add("Small write %s, longest".formatted(when), "ms", Collections.max(millis));
        notes.add("Small writes %s".formatted(when), "", millis.size());
    }
}
