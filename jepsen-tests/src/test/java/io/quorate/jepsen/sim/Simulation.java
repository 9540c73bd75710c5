package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import com.google.common.hash.Hasher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.proto.log.Batch;
import io.quorate.raft.store.MemoryStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a scenario: faults under load, with safety checked at every step, and then calm, in which all must recover. */
final class Simulation {
    private static final Logger LOG = LoggerFactory.getLogger(Simulation.class);

    /** Room for a dead broker's session to run out and a silent link to be found dead, one after the other. */
    private static final long RECOVERY_LIMIT_MS = 30_000;

    private static final int LOOK_EVERY_MS = 50;

    private final SimCluster cluster;
    private final World world;

    private Simulation(SimCluster cluster) {
        this.cluster = cluster;
        this.world = cluster.world;
    }

    @CanIgnoreReturnValue
    static World run(Scenario scenario, Hasher trace) {
        String threadName = Thread.currentThread().getName();
        var simulation = new Simulation(new SimCluster(scenario.seed(), scenario.voters()));
        World world = simulation.world;
        world.trace = trace;
        try {
            simulation.strike(scenario.steps());
            simulation.checkRecovery();
            simulation.finish();
            return world;
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "%s%nAt %d ms. Replay with -Dsim.replay=%s".formatted(e, world.nowMs(), scenario), e);
        } finally {
            Thread.currentThread().setName(threadName);
        }
    }

    private void strike(List<Scenario.Step> steps) {
        cluster.recover();
        for (Scenario.Step step : steps) {
            world.runFor(step.waitMs());
            world.pick(cluster.clients).burst(20);
            world.runFor(10);
            LOG.info("At {} ms: {}", world.nowMs(), step.fault());
            if (step.fault().strike(cluster)) {
                world.reached.add(step.fault().name());
            }
        }
        world.runFor(1000);
    }

    private void checkRecovery() {
        LOG.info("At {} ms: the faults end", world.nowMs());
        cluster.underFaults = false;
        cluster.recover();
        cluster.clients.forEach(client -> client.busy = false);
        Map<SimProcess, Long> served = new HashMap<>();
        boolean recovered = world.runUntil(() -> whyNotRecovered(served) == null, RECOVERY_LIMIT_MS, LOOK_EVERY_MS);
        verify(recovered, "No recovery: %s", whyNotRecovered(served));
    }

    /** Takes, for each client that has been asked, the log's end once it has written and read, or else -1. */
    private String whyNotRecovered(Map<SimProcess, Long> served) {
        restartWhatIsDown();
        cluster.operator.finishMoves();
        cluster.plans.giveUpIfImpossible();
        long offset = 0;
        for (SimClient client : cluster.clients) {
            SimProcess process = client.process;
            if (served.putIfAbsent(process, -1L) == null) {
                client.writeThenRead(() -> served.put(process, cluster.log.lastOffset()));
            }
        }
        for (SimClient client : cluster.clients) {
            if (served.get(client.process) < 0) {
                return client.name + " has not been served";
            }
            offset = Math.max(offset, served.get(client.process));
        }
        return cluster.unsettled(offset);
    }

    /** A host that was told to stop may only now be stopping. One that knows of none but departed controllers needs new addresses. */
    private void restartWhatIsDown() {
        List<SimController> voters = cluster.operator.voters();
        cluster.liveControllers().forEach(SimHost::start);
        if (cluster.controllers.stream().anyMatch(controller -> controller.retired || !voters.contains(controller))) {
            Set<String> gone = cluster.controllers.stream()
                    .filter(controller -> !voters.contains(controller))
                    .map(controller -> controller.name)
                    .collect(Collectors.toSet());
            Stream.concat(cluster.brokers.stream(), cluster.clients.stream())
                    .filter(host -> host.isUp() && host.process.acquaintance.dependsOn(gone))
                    .forEach(host -> {
                        world.reached.add("a host that outlived every controller that it knew");
                        host.crash(false);
                    });
        }
        cluster.brokers.forEach(SimHost::start);
        cluster.clients.forEach(SimHost::start);
    }

    private void finish() {
        cluster.calls.finish();
        cluster.plans.check();
        cluster.brokers.forEach(broker -> cluster.log.checkAgainstModel(broker.name, broker.node.image()));
        world.reached.add("a quorum of " + cluster.operator.voters().size());
        for (MemoryStore disk : cluster.raftChecker.copies.disks()) {
            reachedIf(disk.installs() > 0, "a snapshot install");
            reachedIf(disk.truncations() > 0, "a truncated log");
            reachedIf(disk.trims() > 0, "a trimmed log");
        }
        for (Batch batch : cluster.log.ledger.batches().values()) {
            world.reached.add(batch.getCause().name());
            reachedIf(batch.getReceipt().hasForgetThrough(), "a forgotten client");
        }
    }

    private void reachedIf(boolean reached, String path) {
        if (reached) {
            world.reached.add(path);
        }
    }
}
