package io.quorate.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The raw figures of a directory of results. Each is appended as it is measured, so an interrupted run loses none. */
public final class Ledger {
    private static final String HEADER = "system\tgroup\tname\tunit\tvalue\tlimit";

    private final Path file;

    public Ledger(Path directory) {
        this.file = directory.resolve("figures.tsv");
    }

    public void add(Figure figure) throws IOException {
        String rows = (Files.exists(file) ? "" : HEADER + "\n") + figure.toRow() + "\n";
        Files.writeString(file, rows, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    public List<Figure> read() throws IOException {
        return Files.exists(file)
                ? Files.readAllLines(file).stream().skip(1).map(Figure::fromRow).toList()
                : List.of();
    }
}
