package io.quorate.benchmarks.report;

import io.quorate.benchmarks.plan.Contender;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The figures as Markdown. A cell is the median of the runs, and then the lowest and the highest. */
public final class Tables {
    private Tables() {}

    public static String of(List<Figure> figures) {
        var text = new StringBuilder();
        List<Comparison> comparisons = Comparison.of(figures);
        if (!comparisons.isEmpty()) {
            text.append(verdicts(comparisons)).append(everyPeer(comparisons));
        }
        inOrder(figures, Figure::group).forEach((group, members) -> {
            if (!group.equals(Figure.LINES)) {
                text.append(others(group, members));
            }
        });
        return text.toString();
    }

    private static String verdicts(List<Comparison> comparisons) {
        return table(
                "Against the best peer",
                List.of("Line", "Quorate", "Best peer", "Ratio", "Target", "Holds", "Runs"),
                comparisons.stream()
                        .map(comparison -> List.of(
                                comparison.title(),
                                cell(comparison, Contender.QUORATE),
                                comparison
                                        .bestPeer()
                                        .map(peer -> peer.title() + ": " + cell(comparison, peer))
                                        .orElse(""),
                                comparison
                                        .ratio()
                                        .map(ratio -> Spread.format(ratio) + "×")
                                        .orElse(""),
                                comparison.target(),
                                comparison.verdict(),
                                Integer.toString(comparison.spreads().values().stream()
                                        .mapToInt(Spread::runs)
                                        .min()
                                        .orElseThrow()))));
    }

    private static String everyPeer(List<Comparison> comparisons) {
        List<Contender> peers = Stream.of(Contender.values())
                .filter(system -> system != Contender.QUORATE)
                .filter(peer -> comparisons.stream()
                        .anyMatch(comparison -> comparison.spreads().containsKey(peer)))
                .toList();
        if (peers.isEmpty()) {
            return "";
        }
        return table(
                "Every peer",
                Stream.concat(Stream.of("Line"), peers.stream().map(Contender::title))
                        .toList(),
                comparisons.stream()
                        .map(comparison -> Stream.concat(
                                        Stream.of(comparison.title()),
                                        peers.stream().map(peer -> cell(comparison, peer)))
                                .toList()));
    }

    private static String cell(Comparison comparison, Contender system) {
        return Objects.toString(comparison.spreads().get(system), "");
    }

    /** A limit holds only if it holds in every run. */
    private static String others(String group, List<Figure> figures) {
        return table(
                group,
                List.of("System", "Figure", "Value", "Unit", "Limit", "Holds"),
                inOrder(figures, figure -> figure.system() + figure.name()).values().stream()
                        .map(runs -> {
                            Figure first = runs.get(0);
                            Spread spread = Spread.of(runs);
                            boolean free = Double.isNaN(first.limit());
                            String holds = spread.max() <= first.limit() ? "yes" : "no";
                            return List.of(
                                    first.system().title(),
                                    first.name(),
                                    spread.toString(),
                                    first.unit(),
                                    free ? "" : Spread.format(first.limit()),
                                    free ? "" : holds);
                        }));
    }

    private static Map<String, List<Figure>> inOrder(List<Figure> figures, Function<Figure, String> key) {
        return figures.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    private static String table(String heading, List<String> columns, Stream<List<String>> rows) {
        return Stream.concat(Stream.of(columns, Collections.nCopies(columns.size(), "---")), rows)
                .map(cells -> "| " + String.join(" | ", cells) + " |\n")
                .collect(Collectors.joining("", "\n## " + heading + "\n\n", ""));
    }
}
