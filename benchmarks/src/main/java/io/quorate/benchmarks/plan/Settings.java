package io.quorate.benchmarks.plan;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that shape a measurement. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Settings {
    @Option(names = "--lines", split = ",", paramLabel = "LINE", description = "Default: all.")
    private List<Line> lines = List.of();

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

    @Option(names = "--heap", defaultValue = "4g", description = "The limit of every JVM. Default: ${DEFAULT-VALUE}.")
    public String heap;

    @Option(names = "--keep", description = "Keep the servers' data, and not only their logs.")
    public boolean keep;

    public boolean wants(Line line) {
        return lines.isEmpty() || lines.contains(line);
    }

    /** The chosen lines of that session which the system can run. */
    public List<Line> lines(Session session, Contender system) {
        return Stream.of(Line.values())
                .filter(line -> wants(line) && line.session() == session && line.runsOn(system))
                .toList();
    }
}
