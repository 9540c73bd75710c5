package io.quorate.benchmarks.report;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.benchmarks.plan.Contender;
import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Names;
import io.quorate.benchmarks.plan.Target;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the systems did on one line, and whether Quorate met its target. */
record Comparison(Line line, Map<Contender, Spread> spreads) {
    /** The lines that have any figure, in their order. */
    static List<Comparison> of(List<Figure> figures) {
        return Stream.of(Line.values())
                .map(line -> new Comparison(line, spreads(line, figures)))
                .filter(comparison -> !comparison.spreads.isEmpty())
                .toList();
    }

    private static Map<Contender, Spread> spreads(Line line, List<Figure> figures) {
        return figures.stream()
                .filter(figure ->
                        figure.group().equals(Figure.LINES) && figure.name().equals(Names.of(line)))
                .collect(Collectors.groupingBy(
                        Figure::system,
                        () -> new EnumMap<>(Contender.class),
                        Collectors.collectingAndThen(Collectors.toList(), Spread::of)));
    }

    /** Of the peers that the target names. */
    Optional<Contender> bestPeer() {
        Comparator<Contender> byMedian = Comparator.comparingDouble(this::median);
        return line.target().against().stream()
                .filter(spreads::containsKey)
                .max(line.target().higherIsBetter() ? byMedian : byMedian.reversed());
    }

    /** Quorate's median over the best peer's. */
    Optional<Double> ratio() {
        return bestPeer()
                .filter(peer -> spreads.containsKey(Contender.QUORATE))
                .map(peer -> median(Contender.QUORATE) / median(peer));
    }

    /** A miss against some of the peers is a miss, but a target holds only once all of them have been measured. */
    String verdict() {
        Target target = line.target();
        Optional<Double> judged = target.against().isEmpty()
                ? Optional.ofNullable(spreads.get(Contender.QUORATE)).map(Spread::median)
                : ratio();
        if (judged.isPresent() && !target.isMetBy(judged.get())) {
            return "no";
        }
        return judged.isPresent() && spreads.keySet().containsAll(target.against()) ? "yes" : "incomplete";
    }

    String target() {
        Target target = line.target();
        return (target.higherIsBetter() ? "≥ " : "≤ ")
                + Spread.format(target.bound())
                + (target.against().isEmpty() ? " " + line.unit() : "×")
                + (line.leavesOutPeers() ? " " + target.against().get(0).title() : "");
    }

    String title() {
        return "%s (%s)".formatted(line.title(), line.unit());
    }

    private double median(Contender system) {
        return verifyNotNull(spreads.get(system)).median();
    }
}
