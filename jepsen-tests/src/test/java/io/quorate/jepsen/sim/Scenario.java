package io.quorate.jepsen.sim;

import com.google.common.base.Splitter;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/** Everything that decides a run. Its text is the seed that replays it. */
record Scenario(long seed, int voters, List<Step> steps) {
    /** A fault, after a wait since the one before. */
    record Step(int waitMs, Fault fault) {}

    static Arbitrary<Scenario> any() {
        Arbitrary<Fault> faults = Arbitraries.frequency(Arrays.stream(Fault.values())
                .map(fault -> Tuple.of(fault.weight(), fault))
                .toList());
        Arbitrary<Integer> waits = Arbitraries.oneOf(evenly(30), evenly(600), evenly(2500));
        return Combinators.combine(
                        Arbitraries.randomValue(Random::nextLong),
                        Arbitraries.of(3, 1, 5, 7),
                        Combinators.combine(waits, faults)
                                .as(Step::new)
                                .list()
                                .ofMaxSize(40)
                                .withSizeDistribution(RandomDistribution.uniform()))
                .as(Scenario::new);
    }

    private static Arbitrary<Integer> evenly(int maxMs) {
        return Arbitraries.integers().between(0, maxMs).withDistribution(RandomDistribution.uniform());
    }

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
