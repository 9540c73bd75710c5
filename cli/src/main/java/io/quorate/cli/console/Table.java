package io.quorate.cli.console;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Lists;
import io.quorate.metadata.Words;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Columns aligned for people. An empty cell shows as a dash, so that each row splits into the same columns. */
public final class Table {
    /** How much of a plan, or of a list of reasons, is shown. */
    private static final int SUMMARY_ROWS = 20;

    private static final String EMPTY = "-";

    private final List<String> headings;
    private final Set<String> optional = new HashSet<>();
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        this.headings = List.of(headings);
    }

    /** Leaves out each of these columns unless some row has a value in it. */
    public Table omitIfEmpty(String... columns) {
        optional.addAll(List.of(columns));
        return this;
    }

    public void add(Object... cells) {
        verify(cells.length == headings.size(), "%s cells under %s", cells.length, headings);
        rows.add(Stream.of(cells).map(Table::cell).toList());
    }

    /** Prints nothing if there are no rows. */
    public void print(PrintWriter out) {
        print(out, rows);
    }

    public void printSummary(PrintWriter out) {
        printSummary(out, rows.size());
    }

    /** For a table that has only the first rows of that many. */
    public void printSummary(PrintWriter out, int total) {
        print(out, rows.subList(0, Math.min(rows.size(), SUMMARY_ROWS)));
        if (total > SUMMARY_ROWS) {
            out.println("... and " + (total - SUMMARY_ROWS)
                    + (total == rows.size() ? " more, which --json lists." : " more."));
        }
    }

    private void print(PrintWriter out, List<List<String>> shown) {
        if (shown.isEmpty()) {
            return;
        }
        List<Integer> columns = IntStream.range(0, headings.size())
                .filter(column -> !optional.contains(headings.get(column))
                        || shown.stream().anyMatch(row -> !row.get(column).equals(EMPTY)))
                .boxed()
                .toList();
        List<List<String>> lines = Stream.concat(Stream.of(headings), shown.stream())
                .map(line -> Lists.transform(columns, line::get))
                .toList();
        int[] widths = new int[columns.size()];
        lines.forEach(line -> Arrays.setAll(widths, column -> Math.max(widths[column], width(line.get(column)))));
        int last = widths.length - 1;
        for (List<String> line : lines) {
            for (int column = 0; column < last; column++) {
                out.print(line.get(column) + " ".repeat(widths[column] - width(line.get(column)) + 2));
            }
            out.println(line.get(last));
        }
    }

    private static String cell(Object value) {
        String text = value instanceof List<?> items ? Words.commas(items) : value.toString();
        return text.isEmpty() ? EMPTY : Text.escape(text);
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
