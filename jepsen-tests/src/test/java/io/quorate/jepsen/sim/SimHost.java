package io.quorate.jepsen.sim;

import io.quorate.transport.Environment;

/** A machine whose program can crash and be started again. */
abstract class SimHost {
    final World world;
    final SimNetwork network;
    final String name;
    SimProcess process;

    SimHost(World world, SimNetwork network, String name) {
        this.world = world;
        this.network = network;
        this.name = name;
    }

    abstract void launch(Environment environment);

    /** Does what SIGTERM would, then calls back. */
    abstract void shutDown(Runnable done);

    final boolean isUp() {
        return process != null && process.isAlive();
    }

    final void start() {
        if (!isUp()) {
            process = new SimProcess(world, name);
            launch(network.environmentOf(process));
        }
    }

    final void stop() {
        if (isUp()) {
            SimProcess stopping = process;
            process.execute(() -> shutDown(() -> stopping.execute(() -> crash(false))));
        }
    }

    void crash(boolean powerCut) {
        if (isUp()) {
            process.kill();
            network.crashed(name, powerCut);
        }
    }

    void recover() {
        start();
        process.setClockRate(1);
        process.resume();
    }
}
