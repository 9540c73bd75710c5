package io.quorate.jepsen.sim;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.sessions.JqwikSession;

/** Runs scenarios outside of a test, for those tests that need another JVM. */
public final class Explorer {
    static final String CAUGHT = "Caught by seed ";

    private Explorer() {}

    /** Takes {@code trace} or {@code search}, the first seed and the number of seeds. */
    public static void main(String[] arguments) {
        long seed = Long.parseLong(arguments[1]);
        int count = Integer.parseInt(arguments[2]);
        JqwikSession.run(
                () -> System.out.println(arguments[0].equals("trace") ? traceOf(seed, count) : search(seed, count)));
    }

    static String traceOf(long seed, int count) {
        Hasher trace = Hashing.sha256().newHasher();
        scenarios(seed, count).forEach(scenario -> Simulation.run(Scenario.parse(scenario.toString()), trace));
        return trace.hash().toString();
    }

    private static String search(long seed, int count) {
        var coverage = new Coverage();
        try {
            scenarios(seed, count).forEach(scenario -> coverage.add(Simulation.run(scenario, null)));
            return coverage.report();
        } catch (AssertionError e) {
            return CAUGHT + (coverage.runs() + 1) + ": " + e.getMessage();
        }
    }

    private static Stream<Scenario> scenarios(long seed, int count) {
        var generator = Scenario.any().generator(1000, false);
        var random = new Random(seed);
        return Stream.generate(() -> generator.next(random).value()).limit(count);
    }
}
