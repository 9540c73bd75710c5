package io.quorate.jepsen.chaos;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How a run went. It passed if it has no problems. */
record Report(Plan plan, History history, Map<String, Long> figures, List<String> problems) {
    String title() {
        return "%d controllers, %d s of faults, seed %d: %s"
                .formatted(
                        plan.size(),
                        history.faultsLasted().toSeconds(),
                        plan.seed(),
                        problems.isEmpty() ? "passed" : "FAILED");
    }

    Map<History.Outcome, Long> callsByOutcome() {
        return history.calls().stream().collect(groupingBy(History.Call::outcome, TreeMap::new, counting()));
    }

    Map<Fault, Long> faultsByKind() {
        return history.strikes().stream().collect(groupingBy(History.Strike::fault, TreeMap::new, counting()));
    }

    String summary() {
        return "%s\nCalls: %s\nFaults: %s\nFigures: %s\n".formatted(title(), callsByOutcome(), faultsByKind(), figures)
                + problems.stream().map(problem -> problem + "\n").collect(joining());
    }
}
