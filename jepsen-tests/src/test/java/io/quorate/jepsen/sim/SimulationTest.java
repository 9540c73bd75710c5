package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.Reason;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import io.quorate.raft.store.MemoryStore;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.statistics.Statistics;

/**
 * {@code -Dsim.seed} and {@code -Dsim.tries} explore further, {@code -Dsim.replay} repeats one scenario, and
 * {@code -Dquorate.log=INFO} shows what the nodes say.
 */
@PropertyDefaults(afterFailure = AfterFailureMode.RANDOM_SEED, edgeCases = EdgeCasesMode.NONE)
class SimulationTest {
    private static final String REPLAY = System.getProperty("sim.replay");

    @Property
    @AddLifecycleHook(Budget.class)
    void staysSafeUnderFaultsAndRecoversAfterThem(@ForAll("scenarios") Scenario scenario) {
        SimCluster cluster = Simulation.run(scenario);
        List<MemoryStore> disks = cluster.raftChecker.voterDisks();
        Collection<Batch> batches = cluster.log.batches().values();
        reached("three elections", cluster.raftChecker.elections() >= 3);
        reached("a snapshot install", disks.stream().anyMatch(disk -> disk.installs() > 0));
        reached("a truncated log", disks.stream().anyMatch(disk -> disk.truncations() > 0));
        reached("a replaced voter", cluster.log.membership() != null);
        List<SimWatcher> watchers = cluster.clients.stream()
                .flatMap(client -> client.watchers.stream())
                .toList();
        reached("a trimmed watch", watchers.stream().anyMatch(watcher -> watcher.ending == Reason.OFFSET_OUT_OF_RANGE));
        reached("a reloaded watch", watchers.stream().anyMatch(watcher -> watcher.images > 1));
        reached("an unknown outcome", cluster.callChecker.count(Reason.OUTCOME_UNKNOWN) > 0);
        reached(
                "a forgotten client",
                batches.stream().anyMatch(batch -> batch.getReceipt().hasForgetThrough()));
        for (Cause cause :
                List.of(Cause.RETRY_SETTLED, Cause.SESSION_EXPIRED, Cause.CONNECTION_LOST, Cause.SHUTDOWN_COMPLETED)) {
            reached(cause.name(), batches.stream().anyMatch(batch -> batch.getCause() == cause));
        }
    }

    /** A simulation that no longer reaches a path would pass without testing it. */
    private static void reached(String path, boolean reached) {
        Statistics.label(path)
                .collect(reached)
                .coverage(runs -> runs.check(true).count(count -> count > 0 || REPLAY != null));
    }

    @Property(tries = 5, seed = "1")
    void theSeedThatAFailurePrintsReplaysTheRun(@ForAll("scenarios") Scenario scenario) {
        SimCluster first = Simulation.run(scenario);
        SimCluster again = Simulation.run(Scenario.parse(scenario.toString()));
        assertThat(again.world.eventCount()).isEqualTo(first.world.eventCount());
        assertThat(again.log.batches()).isEqualTo(first.log.batches());
    }

    @Provide
    Arbitrary<Scenario> scenarios() {
        if (REPLAY != null) {
            return Arbitraries.just(Scenario.parse(REPLAY));
        }
        Arbitrary<Fault> faults = Arbitraries.frequency(Arrays.stream(Fault.values())
                .map(fault -> Tuple.of(fault.isRepair() ? 4 : 1, fault))
                .toList());
        Arbitrary<Integer> waits = Arbitraries.oneOf(evenly(30), evenly(600), evenly(2500));
        return Combinators.combine(
                        Arbitraries.randomValue(Random::nextLong),
                        Arbitraries.of(3, 1, 5, 7),
                        Combinators.combine(waits, faults)
                                .as(Scenario.Step::new)
                                .list()
                                .ofMaxSize(40))
                .as(Scenario::new);
    }

    private static Arbitrary<Integer> evenly(int maxMs) {
        return Arbitraries.integers().between(0, maxMs).withDistribution(RandomDistribution.uniform());
    }

    static final class Budget implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
                throws Throwable {
            context.attributes().setSeed(System.getProperty("sim.seed", "1"));
            context.attributes().setTries(REPLAY == null ? Integer.getInteger("sim.tries", 300) : 1);
            return property.execute();
        }
    }
}
