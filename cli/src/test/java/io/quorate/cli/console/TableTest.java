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
    void anOptionalColumnShowsOnlyIfSomeRowFillsIt() {
        var table = new Table("N", "ADDING", "REMOVING", "ISR").omitIfEmpty("ADDING", "REMOVING");
        table.add(1, List.of(), List.of(), List.of());
        table.add(2, List.of(), List.of(3), List.of());
        table.print(new PrintWriter(out));
        assertThat(out.toString().lines()).containsExactly("N  REMOVING  ISR", "1  -         -", "2  3         -");
    }

    @Test
    void aSummaryShowsTwentyRowsAndCountsTheRest() {
        var table = new Table("N");
        IntStream.rangeClosed(1, 50).forEach(table::add);
        table.printSummary(new PrintWriter(out));
        assertThat(out.toString().lines()).hasSize(22).endsWith("20", "... and 30 more, which --json lists.");
    }
}
