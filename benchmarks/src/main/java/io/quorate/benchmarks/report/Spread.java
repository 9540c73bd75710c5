package io.quorate.benchmarks.report;

import com.google.common.math.Quantiles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One figure over all its runs. */
record Spread(double median, double min, double max, int runs) {
    static Spread of(List<Figure> figures) {
        List<Double> values = figures.stream().map(Figure::value).toList();
        return new Spread(
                Quantiles.median().compute(values), Collections.min(values), Collections.max(values), values.size());
    }

    /** Three significant digits. */
    static String format(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros();
        return Math.abs(rounded.doubleValue()) >= 1000
                ? String.format(Locale.ROOT, "%,.0f", rounded)
                : rounded.toPlainString();
    }

    @Override
    public String toString() {
        return format(median) + (runs == 1 ? "" : " (%s to %s)".formatted(format(min), format(max)));
    }
}
