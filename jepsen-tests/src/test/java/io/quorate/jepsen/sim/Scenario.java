package io.quorate.jepsen.sim;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.Collectors;

/** Everything that decides a run. Its text is the seed that replays it. */
record Scenario(long seed, int voters, List<Step> steps) {
    /** A fault, after a wait since the one before. */
    record Step(int waitMs, Fault fault) {}

    static Scenario parse(String text) {
        List<String> parts = Splitter.on(':').splitToList(text);
        List<Step> steps = Splitter.on(',')
                .omitEmptyStrings()
                .splitToStream(parts.get(2))
                .map(Splitter.on('-')::splitToList)
                .map(step -> new Step(Integer.parseInt(step.get(0)), Fault.valueOf(step.get(1))))
                .toList();
        return new Scenario(Long.parseLong(parts.get(0)), Integer.parseInt(parts.get(1)), steps);
    }

    @Override
    public String toString() {
        return seed + ":" + voters + ":"
                + steps.stream().map(step -> step.waitMs() + "-" + step.fault()).collect(Collectors.joining(","));
    }
}
