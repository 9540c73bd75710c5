package io.quorate.benchmarks.plan;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that shape a measurement. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Settings {
    @Option(
            names = "--lines",
            split = ",",
            paramLabel = "LINE",
            description = "Default: all, unless --suites is given.")
    private List<Line> lines = List.of();

    @Option(names = "--suites", split = ",", paramLabel = "SUITE", description = "Quorate alone. Default: none.")
    private List<Suite> suites = List.of();

    @Option(
            names = "--warmup",
            defaultValue = "20s",
            description = "For a cluster's first line; later ones get half. Default: ${DEFAULT-VALUE}.")
    public Duration warmup;

    @Option(names = "--duration", defaultValue = "8s", description = "Measured. Default: ${DEFAULT-VALUE}.")
    public Duration duration;

    @Option(
            names = "--partitions",
            defaultValue = "1000000",
            description = "For create, heap, fence and restart. Default: ${DEFAULT-VALUE}.")
    public int partitions;

    @Option(
            names = "--sizes",
            split = ",",
            defaultValue = "100000,1000000,10000000",
            description = "Partitions, for growth. Default: ${DEFAULT-VALUE}.")
    public List<Integer> sizes;

    @Option(
            names = "--soak",
            defaultValue = "10m",
            description = "How long stability lasts. Default: ${DEFAULT-VALUE}.")
    public Duration soak;

    @Option(
            names = "--topics",
            defaultValue = "100000",
            description = "The large cluster of breadth, with an ACL for every ten. Default: ${DEFAULT-VALUE}.")
    public int topics;

    @Option(names = "--heap", defaultValue = "4g", description = "The limit of every JVM. Default: ${DEFAULT-VALUE}.")
    public String heap;

    @Option(names = "--keep", description = "Keep the servers' data, and not only their logs.")
    public boolean keep;

    public boolean wants(Line line) {
        return (lines.isEmpty() && suites.isEmpty()) || lines.contains(line);
    }

    /** The chosen lines of that session which the system can run. */
    public List<Line> lines(Session session, Contender system) {
        return Stream.of(Line.values())
                .filter(line -> wants(line) && line.session() == session && line.runsOn(system))
                .toList();
    }

    public List<Suite> suites() {
        return suites;
    }
}
