package io.quorate.monitor.metrics;

import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/** A broker's state. */
public final class BrokerGauges {
    /**
     * A broker's cache at one moment.
     *
     * @param self the process's own entry in it, if there is one
     */
    public record Cache(
            MetadataImage image, Duration age, @Nullable Broker self) {}

    private BrokerGauges() {}

    public static Gauges<Cache> in(Metrics metrics) {
        var gauges = new Gauges<Cache>(metrics.registry);
        ImageGauges.addTo(gauges, Cache::image);
        gauges.number(
                "quorate.cache.age.seconds",
                "How long ago the cache was last known to be current",
                cache -> cache.age().toMillis() / 1000.0);
        gauges.number("quorate.held.replicas", "Replicas on this broker", own(MetadataImage::replicaCount));
        gauges.number(
                "quorate.in.sync.replicas",
                "Replicas on this broker that are in sync",
                own(MetadataImage::inSyncCount));
        gauges.number("quorate.led.partitions", "Partitions that this broker leads", own(MetadataImage::leaderCount));
        return gauges;
    }

    private static Function<Cache, Number> own(ToIntBiFunction<MetadataImage, Integer> count) {
        return cache -> cache.self() == null
                ? 0
                : count.applyAsInt(cache.image(), cache.self().id());
    }
}
