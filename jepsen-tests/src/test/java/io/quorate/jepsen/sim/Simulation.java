package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a scenario: faults under load, with safety checked at every step, and then calm, in which all must recover. */
final class Simulation {
    private static final Logger LOG = LoggerFactory.getLogger(Simulation.class);

    /** Room for a dead broker's session to run out and a silent link to be found dead, one after the other. */
    private static final long RECOVERY_LIMIT_MS = 30_000;

    private Simulation() {}

    @CanIgnoreReturnValue
    static SimCluster run(Scenario scenario) {
        String threadName = Thread.currentThread().getName();
        var cluster = new SimCluster(scenario.seed(), scenario.voters());
        try {
            cluster.recover();
            for (Scenario.Step step : scenario.steps()) {
                cluster.world.runFor(step.waitMs());
                LOG.info("At {} ms: {}", cluster.world.nowMs(), step.fault());
                step.fault().strike(cluster);
            }
            cluster.world.runFor(1000);
            checkProgress(cluster);
            cluster.callChecker.checkLog();
            return cluster;
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "%s%nAt %d ms. Replay with -Dsim.replay=%s".formatted(e, cluster.world.nowMs(), scenario), e);
        } finally {
            Thread.currentThread().setName(threadName);
        }
    }

    private static void checkProgress(SimCluster cluster) {
        LOG.info("At {} ms: the faults end", cluster.world.nowMs());
        cluster.recover();
        var served = new AtomicInteger();
        for (SimClient client : cluster.clients) {
            client.busy = false;
            client.writeThenRead(served::incrementAndGet);
        }
        boolean recovered = cluster.world.runUntil(
                () -> {
                    // A host that was told to stop before the faults ended may only now be stopping.
                    cluster.hosts().forEach(SimHost::start);
                    return served.get() == cluster.clients.size() && cluster.unsettled() == null;
                },
                RECOVERY_LIMIT_MS);
        verify(recovered, "No recovery: %s clients were served, and %s", served, cluster.unsettled());
    }
}
