package io.quorate.jepsen.sim;

import io.quorate.transport.Scheduler;
import java.util.ArrayDeque;
import java.util.Queue;

/** One run of a program on a host, from its start to its crash. It is the scheduler of the core that it runs. */
final class SimProcess implements Scheduler {
    private final World world;
    private final String host;
    private final long wallClockSkewMs;
    private final Queue<Runnable> whilePaused = new ArrayDeque<>();
    private Runnable afterEachStep = () -> {};
    private boolean alive = true;
    private boolean paused;

    SimProcess(World world, String host) {
        this.world = world;
        this.host = host;
        this.wallClockSkewMs = world.random().nextInt(2000);
    }

    String host() {
        return host;
    }

    boolean isAlive() {
        return alive;
    }

    void afterEachStep(Runnable check) {
        afterEachStep = check;
    }

    void kill() {
        alive = false;
    }

    void pause() {
        paused = true;
    }

    void resume() {
        paused = false;
        while (!whilePaused.isEmpty()) {
            step(whilePaused.remove());
        }
    }

    /** Runs the task now, if this process is running. */
    void step(Runnable task) {
        if (alive && paused) {
            whilePaused.add(task);
        } else if (alive) {
            Thread.currentThread().setName(world.nowMs() + " " + host);
            task.run();
            afterEachStep.run();
        }
    }

    @Override
    public void execute(Runnable task) {
        schedule(0, task);
    }

    @Override
    public void schedule(long delayMs, Runnable task) {
        world.after(delayMs, () -> step(task));
    }

    @Override
    public long monotonicMs() {
        return world.nowMs();
    }

    @Override
    public long wallClockMs() {
        return world.nowMs() + wallClockSkewMs;
    }
}
