package io.quorate.benchmarks.report;

import io.quorate.benchmarks.plan.Contender;
import io.quorate.benchmarks.plan.Line;
import java.io.IOException;

/** Where a driver puts one system's figures: in the ledger, and on the terminal. */
public record Notes(Ledger ledger, Contender system, String group) {
    public void add(Line line, double value) throws IOException {
        add(Figure.of(system, line, value));
    }

    public void add(String name, String unit, double value) throws IOException {
        add(name, unit, value, Double.NaN);
    }

    public void add(String name, String unit, double value, double limit) throws IOException {
        add(new Figure(system, group, name, unit, value, limit));
    }

    private void add(Figure figure) throws IOException {
        ledger.add(figure);
        System.err.println("  %s: %s %s".formatted(figure.name(), Spread.format(figure.value()), figure.unit()));
    }
}
