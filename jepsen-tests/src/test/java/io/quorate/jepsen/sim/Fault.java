package io.quorate.jepsen.sim;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** One step of a schedule. Whom it strikes comes from the run's seed, and is often the leader. */
enum Fault {
    KILL,
    POWER_CUT,
    BLACKOUT,
    BOUNCE,
    STOP,
    WIPE_DISK,
    DAMAGE_DISK,
    SLOW_DISK,
    HANG_DISK,
    FAIL_SYNC,
    PAUSE,
    DRIFT_CLOCK,
    JUMP_CLOCK,
    KILL_BROKER,
    STOP_BROKER,
    KILL_CLIENT,
    ISOLATE,
    DEAFEN,
    SPLIT,
    CUT_ONE_WAY,
    CUT_ONE_LINK,
    RESET_LINKS,
    BLACKHOLE_LINKS,
    LOSE,
    DUPLICATE,
    REORDER,
    RESIZE,
    MOVE,
    TRANSFER,
    VERIFY,
    PLAN,
    LOOK_BACK,
    TRAP,
    DUEL,
    SPLIT_VOTE,
    HEAL,
    REVIVE,
    RECOVER;

    int weight() {
        return switch (this) {
            case HEAL, REVIVE, RECOVER, TRAP -> 5;
            case PLAN, RESIZE, BOUNCE, ISOLATE, DUEL, SPLIT_VOTE -> 2;
            default -> 1;
        };
    }

    /** Returns whether it struck, which it has not if its target was down. The operator leaves out what would cost a majority for good. */
    boolean strike(SimCluster cluster) {
        World world = cluster.world;
        SimNetwork network = cluster.network;
        SimController controller = world.pick(cluster.liveControllers());
        controller = world.chance(0.5) ? cluster.leader().orElse(controller) : controller;
        SimHost host = world.chance(0.5) ? controller : world.pick(cluster.hosts());
        boolean hasTarget = switch (this) {
            case KILL, POWER_CUT, BOUNCE, STOP, SLOW_DISK, HANG_DISK, FAIL_SYNC -> controller.isUp();
            case PAUSE, DRIFT_CLOCK, JUMP_CLOCK, ISOLATE, DEAFEN, RESET_LINKS, BLACKHOLE_LINKS -> host.isUp();
            default -> true;
        };
        switch (this) {
            case KILL -> controller.crash(false);
            case POWER_CUT -> controller.crash(true);
            case BLACKOUT -> cluster.controllers.forEach(each -> each.crash(true));
            case BOUNCE -> {
                controller.crash(false);
                controller.start();
            }
            case STOP -> controller.stop();
            case WIPE_DISK, DAMAGE_DISK -> {
                return cluster.operator.replaceDisk(controller, this == DAMAGE_DISK);
            }
            case SLOW_DISK -> controller.logWriter.slowdown = world.pick(List.of(10, 50));
            case HANG_DISK -> controller.logWriter.hung = true;
            case FAIL_SYNC -> controller.store.failNextWrite(world.chance(0.5));
            case PAUSE -> host.process.pause();
            case DRIFT_CLOCK -> host.process.setClockRate(world.pick(List.of(0.25, 0.9, 1.1, 3.0)));
            case JUMP_CLOCK -> host.process.jumpClocks(world.pick(List.of(-7_200_000, -900, 900, 7_200_000)));
            case KILL_BROKER -> world.pick(cluster.brokers).crash(world.chance(0.3));
            case STOP_BROKER -> world.pick(cluster.brokers).stop();
            case KILL_CLIENT -> world.pick(cluster.clients).crash(false);
            case ISOLATE -> split(cluster, Set.of(host), true);
            case DEAFEN -> split(cluster, Set.of(host), false);
            case SPLIT ->
                split(
                        cluster,
                        cluster.hosts().stream()
                                .filter(any -> world.chance(0.5))
                                .collect(Collectors.toSet()),
                        true);
            case CUT_ONE_WAY -> network.cut(controller.name, world.pick(cluster.hosts()).name);
            case CUT_ONE_LINK -> {
                String other = world.pick(cluster.liveControllers()).name;
                network.cut(controller.name, other);
                network.cut(other, controller.name);
            }
            case RESET_LINKS -> network.reset(host.name);
            case BLACKHOLE_LINKS -> network.blackhole(host.name);
            case LOSE -> network.loss = 0.2;
            case DUPLICATE -> network.duplication = 0.3;
            case REORDER -> network.reordering = 0.3;
            case RESIZE -> {
                if (world.chance(0.3)) {
                    cluster.traps.arm(Traps.Moment.CHANGE);
                }
                return cluster.operator.resize();
            }
            case MOVE -> {
                return cluster.operator.move(controller);
            }
            case TRANSFER -> cluster.operator.transfer();
            case VERIFY -> cluster.operator.verifyDigests();
            case PLAN -> cluster.plans.meddle();
            case LOOK_BACK -> cluster.historian.lookBack();
            case TRAP -> cluster.traps.arm(world.pick(List.of(Traps.Moment.values())));
            case DUEL -> cluster.traps.startDuel();
            case SPLIT_VOTE -> cluster.traps.splitVote();
            case HEAL -> network.heal();
            case REVIVE ->
                cluster.hosts().stream().filter(any -> world.chance(0.6)).forEach(SimHost::recover);
            case RECOVER -> cluster.recover();
        }
        return hasTarget;
    }

    /** Cuts off the hosts inside from the rest. Half the time clients can still reach both sides. */
    static void split(SimCluster cluster, Set<SimHost> inside, boolean bothWays) {
        boolean sparesClients = cluster.world.chance(0.5);
        for (SimHost in : inside) {
            for (SimHost out : cluster.hosts()) {
                if (!inside.contains(out) && !(sparesClients && out instanceof SimClient)) {
                    cluster.network.cut(out.name, in.name);
                    if (bothWays) {
                        cluster.network.cut(in.name, out.name);
                    }
                }
            }
        }
    }
}
