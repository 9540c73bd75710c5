package io.quorate.benchmarks.report;

import com.google.common.collect.Lists;
import com.google.common.xml.XmlEscapers;
import io.quorate.benchmarks.plan.Contender;
import java.util.List;
import java.util.Map;

/** The lines as SVG: a panel for each, with a bar for each system's median and a whisker over its runs. */
public final class Chart {
    private static final int PANEL_WIDTH = 520;
    private static final int LABEL_WIDTH = 120;
    private static final int LONGEST_BAR = 320;
    private static final int ROW = 18;
    private static final int MARGIN = 14;

    private final StringBuilder shapes = new StringBuilder();

    private Chart() {}

    public static String of(List<Figure> figures) {
        var chart = new Chart();
        int top = MARGIN;
        for (List<Comparison> pair : Lists.partition(Comparison.of(figures), 2)) {
            int bottom = top;
            for (int column = 0; column < pair.size(); column++) {
                bottom = Math.max(bottom, chart.panel(pair.get(column), MARGIN + column * PANEL_WIDTH, top));
            }
            top = bottom + MARGIN;
        }
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """.formatted(2 * PANEL_WIDTH + MARGIN, top, chart.shapes);
    }

    /** Returns where it ends. */
    private int panel(Comparison comparison, int left, int top) {
        text(left, top, "font-weight=\"bold\"", comparison.title());
        text(
                left,
                top + ROW,
                "fill=\"#666\"",
                "%s is better. %sTarget: %s. Holds: %s."
                        .formatted(
                                comparison.line().target().higherIsBetter() ? "Longer" : "Shorter",
                                comparison
                                        .ratio()
                                        .map(ratio -> "Ratio: " + Spread.format(ratio) + "×. ")
                                        .orElse(""),
                                comparison.target(),
                                comparison.verdict()));
        double highest = comparison.spreads().values().stream()
                .mapToDouble(Spread::max)
                .max()
                .orElseThrow();
        int y = top + 2 * ROW;
        for (Map.Entry<Contender, Spread> bar : comparison.spreads().entrySet()) {
            text(left, y, "", bar.getKey().title());
            bar(left + LABEL_WIDTH, y, bar.getValue(), LONGEST_BAR / highest, bar.getKey() == Contender.QUORATE);
            y += ROW;
        }
        return y;
    }

    private void bar(int left, int top, Spread spread, double scale, boolean stressed) {
        int right = left + (int) Math.round(spread.max() * scale);
        shapes.append("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"14\" fill=\"%s\"/>\n"
                .formatted(left, top, Math.max(1, Math.round(spread.median() * scale)), stressed ? "#3b82c4" : "#bbb"));
        shapes.append("<path d=\"M%s %sH%s\" stroke=\"black\"/>\n"
                .formatted(left + Math.round(spread.min() * scale), top + 7, right));
        text(right + 6, top, "", Spread.format(spread.median()));
    }

    private void text(int left, int top, String style, String words) {
        shapes.append("<text x=\"%s\" y=\"%s\" %s>%s</text>\n"
                .formatted(
                        left, top + 11, style, XmlEscapers.xmlContentEscaper().escape(words)));
    }
}
