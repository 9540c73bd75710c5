package io.quorate.jepsen.sim;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/** A thread that does blocking disk work. The work takes effect only when it ends, so a crash before that loses it. */
final class SimWorker implements Executor {
    private final World world;
    private final SimProcess process;
    private final int usualMs;
    private final Queue<Runnable> work = new ArrayDeque<>();
    boolean hung;
    int slowdown = 1;

    SimWorker(World world, SimProcess process, int usualMs) {
        this.world = world;
        this.process = process;
        this.usualMs = usualMs;
    }

    @Override
    public void execute(Runnable task) {
        work.add(task);
        if (work.size() == 1) {
            finishLater();
        }
    }

    /** The write under way at a crash may have reached the disk, with nobody left to hear of it. A torn one is a lost one. */
    void crashed() {
        if (!work.isEmpty()) {
            boolean landed = world.chance(0.3);
            world.reached.add(landed ? "a write that landed unseen" : "a lost write");
            if (landed) {
                work.remove().run();
            }
        }
    }

    private void finishLater() {
        world.after(hung ? 50 : world.latencyMs(usualMs * slowdown), () -> {
            if (!process.isAlive()) {
                return;
            }
            if (!hung) {
                work.remove().run();
            }
            if (!work.isEmpty()) {
                finishLater();
            }
        });
    }
}
