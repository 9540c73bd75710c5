package io.quorate.monitor.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gauges that are all set from one reading, so that they agree. A series that a reading lacks is not served. */
public final class Gauges<T> {
    private final MeterRegistry registry;
    private final List<Family> families = new ArrayList<>();

    private final class Family {
        private final MultiGauge gauge;
        private final Function<T, Map<Tags, Number>> read;
        private Map<Tags, Number> values = Map.of();

        Family(String name, String help, Function<T, Map<Tags, Number>> read) {
            this.gauge = MultiGauge.builder(name).description(help).register(registry);
            this.read = read;
        }

        void show(@Nullable T reading) {
            values = reading == null ? Map.of() : read.apply(reading);
            gauge.register(values.keySet().stream()
                    .map(tags -> MultiGauge.Row.of(tags, () -> values.getOrDefault(tags, Double.NaN)))
                    .toList());
        }
    }

    Gauges(MeterRegistry registry) {
        this.registry = registry;
    }

    /** With no reading, none of them is served: an old value would pass for a current one. */
    public void show(@Nullable T reading) {
        families.forEach(family -> family.show(reading));
    }

    void number(String name, String help, Function<T, Number> read) {
        families.add(new Family(name, help, reading -> Map.of(Tags.empty(), read.apply(reading))));
    }

    void flag(String name, String help, Predicate<T> read) {
        number(name, help, reading -> read.test(reading) ? 1 : 0);
    }

    /** One series for each key, which is an id or a constant's name. */
    void labelled(String name, String label, String help, Function<T, Map<?, ? extends Number>> read) {
        families.add(new Family(
                name,
                help,
                reading -> read.apply(reading).entrySet().stream()
                        .collect(Collectors.toMap(
                                series -> Tags.of(
                                        label, series.getKey().toString().toLowerCase(Locale.ROOT)),
                                Map.Entry::getValue))));
    }
}
