package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One answer from {@code /metrics}. */
record Scrape(String text) {
    /** The value of a series, named as in {@code quorate_role{role="leader"}} but with {@code '} for the quotes. */
    double get(String series) {
        assertThat(series()).containsKey(series);
        return series().get(series);
    }

    Map<String, Double> startingWith(String prefix) {
        Map<String, Double> found = series();
        found.keySet().removeIf(series -> !series.startsWith(prefix));
        return found;
    }

    /** As the docs name them: a histogram is one metric. */
    Set<String> metricNames() {
        return text.lines()
                .filter(line -> line.startsWith("# TYPE "))
                .map(line -> line.split(" ", -1)[2])
                .collect(Collectors.toSet());
    }

    private Map<String, Double> series() {
        return text.lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')).replace('"', '\''),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
    }
}
