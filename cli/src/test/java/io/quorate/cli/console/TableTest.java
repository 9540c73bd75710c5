package io.quorate.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableTest {
    private final StringWriter out = new StringWriter();

    @Test
    void columnsLineUpAndTextStaysText() {
        var table = new Table("KEY", "REPLICAS", "VALUE");
        table.add("größe", List.of(1, 2, 3), "a\nb\u001b[0m\u202e");
        table.add("k", List.of(), "");
        table.print(new PrintWriter(out));
        assertThat(out).hasToString("""
                KEY    REPLICAS  VALUE
                größe  1,2,3     a\\nb\\u001b[0m\\u202e
                k      -         -
                """);
    }

    @Test
    void aSummaryShowsTwentyRowsAndCountsTheRest() {
        var table = new Table("N");
        IntStream.rangeClosed(1, 50).forEach(table::add);
        table.printSummary(new PrintWriter(out));
        assertThat(out.toString().lines()).hasSize(22).endsWith("20", "... and 30 more, which --json lists.");
    }
}
