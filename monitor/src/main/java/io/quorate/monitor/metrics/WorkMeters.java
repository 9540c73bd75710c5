package io.quorate.monitor.metrics;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Maps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import io.quorate.proto.api.Reason;
import io.quorate.server.core.observe.Observer;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Times and counts a controller's work as it happens. */
public final class WorkMeters implements Observer {
    private static final Duration[] BUCKETS = LongStream.of(100, 1_000, 10_000, 100_000, 1_000_000)
            .flatMap(micros -> LongStream.of(micros, micros * 5 / 2, micros * 5))
            .mapToObj(micros -> Duration.ofNanos(micros * 1_000))
            .toArray(Duration[]::new);

    private final Timer syncs;
    private final Timer commits;
    private final Map<Reason, Counter> refusals;

    public WorkMeters(Metrics metrics) {
        syncs = histogram(metrics, "quorate.sync.duration", "How long a write to the log took to sync");
        commits = histogram(metrics, "quorate.commit.duration", "How long the leader's batches took to commit");
        // All start at zero, as rate() misses the first rise of a series that it has not seen before.
        refusals = Maps.toMap(
                EnumSet.complementOf(EnumSet.of(Reason.REASON_UNSPECIFIED, Reason.UNRECOGNIZED)),
                reason -> Counter.builder("quorate.refusals")
                        .description("Calls to this controller that failed")
                        .tag("reason", reason.name())
                        .register(metrics.registry));
    }

    public Timer syncs() {
        return syncs;
    }

    public Timer commits() {
        return commits;
    }

    private static Timer histogram(Metrics metrics, String name, String help) {
        return Timer.builder(name)
                .description(help)
                .serviceLevelObjectives(BUCKETS)
                .register(metrics.registry);
    }

    @Override
    public void synced(long nanos) {
        syncs.record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void committed(long nanos) {
        commits.record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void refused(Reason reason) {
        // A newer leader can refuse a forwarded write with a reason that this version has no name for.
        Reason named = refusals.containsKey(reason) ? reason : Reason.UNKNOWN_SERVER_ERROR;
        verifyNotNull(refusals.get(named)).increment();
    }
}
