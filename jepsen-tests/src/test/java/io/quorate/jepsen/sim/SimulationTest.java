package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * {@code -Dsim.seed} and {@code -Dsim.tries} explore further, {@code -Dsim.replay} repeats one scenario, and
 * {@code -Dquorate.log=INFO} shows what the nodes say.
 */
@PropertyDefaults(afterFailure = AfterFailureMode.RANDOM_SEED, edgeCases = EdgeCasesMode.NONE)
class SimulationTest {
    private static final String REPLAY = System.getProperty("sim.replay");

    private final Coverage coverage = new Coverage();

    @Property
    @AddLifecycleHook(Budget.class)
    void staysSafeUnderFaultsAndRecoversAfterThem(@ForAll("scenarios") Scenario scenario) {
        coverage.add(Simulation.run(scenario, null));
    }

    @Example
    void aSeedGivesTheSameTraceInAnotherProcessAndAnotherSeedDoesNot() throws IOException {
        String trace = Explorer.traceOf(1, 10);

        assertThat(Forks.explore(Path.of("no-overlay"), "trace", 1, 10)).isEqualTo(trace);
        assertThat(Explorer.traceOf(2, 10)).isNotEqualTo(trace);
    }

    @Provide
    Arbitrary<Scenario> scenarios() {
        return REPLAY == null ? Scenario.any() : Arbitraries.just(Scenario.parse(REPLAY));
    }

    static final class Budget implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
                throws Throwable {
            context.attributes().setSeed(System.getProperty("sim.seed", "1"));
            context.attributes().setTries(REPLAY == null ? Integer.getInteger("sim.tries", 300) : 1);
            PropertyExecutionResult result = property.execute();
            if (REPLAY == null && result.status() == PropertyExecutionResult.Status.SUCCESSFUL) {
                Coverage coverage = ((SimulationTest) context.testInstance()).coverage;
                System.out.println(coverage.report());
                assertThat(coverage.missed()).as("what no run reached").isEmpty();
            }
            return result;
        }
    }
}
