package io.quorate.jepsen.sim;

import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One step of a schedule. Whom it strikes comes from the run's seed, and is often the leader. */
enum Fault {
    KILL(cluster -> controller(cluster).crash(false)),
    POWER_CUT(cluster -> controller(cluster).crash(true)),
    BLACKOUT(cluster -> cluster.controllers.forEach(controller -> controller.crash(true))),
    BOUNCE(cluster -> {
        SimController controller = controller(cluster);
        controller.crash(false);
        controller.start();
    }),
    STOP(cluster -> controller(cluster).stop()),
    WIPE(Fault::wipe),
    PAUSE(cluster -> anyHost(cluster).process.pause()),
    HANG_DISK(cluster -> controller(cluster).logWriter.hung = true),
    KILL_BROKER(cluster -> cluster.world.pick(cluster.brokers).crash(cluster.world.chance(0.3))),
    STOP_BROKER(cluster -> cluster.world.pick(cluster.brokers).stop()),
    KILL_CLIENT(cluster -> cluster.world.pick(cluster.clients).crash(false)),
    ISOLATE(cluster -> split(cluster, Set.of(anyHost(cluster)), true)),
    DEAFEN(cluster -> split(cluster, Set.of(anyHost(cluster)), false)),
    SPLIT(cluster -> split(
            cluster,
            cluster.hosts().stream().filter(host -> cluster.world.chance(0.5)).collect(Collectors.toSet()),
            true)),
    CUT_ONE_WAY(cluster -> cluster.network.cut(controller(cluster).name, anyHost(cluster).name)),
    RESET_LINKS(cluster -> cluster.network.reset(anyHost(cluster).name)),
    BLACKHOLE_LINKS(cluster -> cluster.network.blackhole(anyHost(cluster).name)),
    LOSE(cluster -> cluster.network.loss = 0.2),
    DUPLICATE(cluster -> cluster.network.duplication = 0.3),
    REORDER(cluster -> cluster.network.reordering = 0.3),
    HEAL(cluster -> cluster.network.heal()),
    REVIVE(cluster ->
            cluster.hosts().stream().filter(host -> cluster.world.chance(0.6)).forEach(SimHost::recover)),
    RECOVER(SimCluster::recover);

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
    private final Consumer<SimCluster> action;

    Fault(Consumer<SimCluster> action) {
        this.action = action;
    }

    boolean isRepair() {
        return compareTo(HEAL) >= 0;
    }

    void strike(SimCluster cluster) {
        action.accept(cluster);
    }

    private static SimController controller(SimCluster cluster) {
        SimController any = cluster.world.pick(cluster.controllers);
        return cluster.world.chance(0.5) ? cluster.leader().orElse(any) : any;
    }

    private static SimHost anyHost(SimCluster cluster) {
        return cluster.world.chance(0.5) ? controller(cluster) : cluster.world.pick(cluster.hosts());
    }

    private static void split(SimCluster cluster, Set<SimHost> inside, boolean bothWays) {
        for (SimHost in : inside) {
            for (SimHost out : cluster.hosts()) {
                if (!inside.contains(out)) {
                    cluster.network.cut(out.name, in.name);
                    if (bothWays) {
                        cluster.network.cut(in.name, out.name);
                    }
                }
            }
        }
    }

    /** A wiped voter returns as a learner, so the others must be a majority until it has its vote back. */
    private static void wipe(SimCluster cluster) {
        SimController victim = controller(cluster);
        long keeping = cluster.controllers.stream()
                .filter(other -> other != victim && other.holdsItsVote(cluster.log))
                .count();
        if (keeping > cluster.controllers.size() / 2) {
            victim.wipe();
        }
    }
}
