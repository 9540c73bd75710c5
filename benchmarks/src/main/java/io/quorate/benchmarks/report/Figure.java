package io.quorate.benchmarks.report;

import com.google.common.base.Splitter;
import io.quorate.benchmarks.plan.Contender;
import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Names;
import java.util.List;

/**
 * One measurement.
 *
 * @param group {@link #LINES} for a line of the comparison, or else the heading that it is shown under
 * @param limit the most that it may be, or NaN. The lines have their targets elsewhere
 */
public record Figure(Contender system, String group, String name, String unit, double value, double limit) {
    static final String LINES = "lines";

    public static Figure of(Contender system, Line line, double value) {
        return new Figure(system, LINES, Names.of(line), line.unit(), value, Double.NaN);
    }

    String toRow() {
        return String.join("\t", Names.of(system), group, name, unit, Double.toString(value), Double.toString(limit));
    }

    static Figure fromRow(String row) {
        List<String> cells = Splitter.on('\t').splitToList(row);
        return new Figure(
                Names.parse(Contender.class, cells.get(0)),
                cells.get(1),
                cells.get(2),
                cells.get(3),
                Double.parseDouble(cells.get(4)),
                Double.parseDouble(cells.get(5)));
    }
}
