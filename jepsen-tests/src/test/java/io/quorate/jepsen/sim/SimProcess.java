package io.quorate.jepsen.sim;

import io.quorate.raft.store.StoreException;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.Scheduler;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/** One run of a program on a host, from its start to its crash. It is the scheduler of the core that it runs. */
final class SimProcess implements Scheduler {
    /** The log's lines show the thread's name, which then stands for the time and the host. */
    private static final boolean LOGGED =
            !System.getProperty("quorate.log", "OFF").equals("OFF");

    private final World world;
    private final String host;
    private final Queue<Runnable> whilePaused = new ArrayDeque<>();
    private Runnable afterEachStep = () -> {};
    private boolean alive = true;
    private boolean paused;
    private double clockRate = 1;
    private long clockSetAtMs;
    private long clockSetToMs;
    private long wallClockAheadMs;

    final Acquaintance acquaintance = new Acquaintance();

    /** Takes what a task throws, which halts a real node. By default it fails the run. */
    Consumer<RuntimeException> onHalt = cause -> {
        throw cause;
    };

    SimProcess(World world, String host) {
        this.world = world;
        this.host = host;
        this.wallClockAheadMs = 1_000_000_000L + world.random().nextInt(2000);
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
        while (!paused && !whilePaused.isEmpty()) {
            step(whilePaused.remove());
        }
    }

    /** Has both clocks run at that multiple of the true rate. */
    void setClockRate(double rate) {
        clockSetToMs = monotonicMs();
        clockSetAtMs = world.nowMs();
        clockRate = rate;
    }

    /** The wall clock jumps either way, and the monotonic one only forward. */
    void jumpClocks(long byMs) {
        wallClockAheadMs += Math.min(byMs, 0);
        clockSetToMs += Math.max(byMs, 0);
    }

    /** Runs the task now, if this process is running. */
    void step(Runnable task) {
        if (alive && paused) {
            whilePaused.add(task);
        } else if (alive) {
            if (LOGGED) {
                Thread.currentThread().setName(world.nowMs() + " " + host);
            }
            try {
                task.run();
            } catch (StoreException | ConfigurationException cause) {
                onHalt.accept(cause);
            }
            afterEachStep.run();
        }
    }

    @Override
    public void execute(Runnable task) {
        world.after(0, this, task);
    }

    @Override
    public void schedule(long delayMs, Runnable task) {
        world.after((long) Math.ceil(delayMs / clockRate), this, task);
    }

    @Override
    public long monotonicMs() {
        long elapsedMs = world.nowMs() - clockSetAtMs;
        return clockSetToMs + (clockRate == 1 ? elapsedMs : (long) (elapsedMs * clockRate));
    }

    @Override
    public long wallClockMs() {
        return monotonicMs() + wallClockAheadMs;
    }
}
