package io.quorate.transport;

/**
 * A regular tick, and a clock that stands still while its own thread does.
 *
 * <p>After a pause of its own (a collection, a stopped process, a long task) a node has not yet read what the others
 * sent meanwhile. By the real clock they would all seem to have gone silent, and it would call an election or fence
 * every broker.
 */
public final class Ticker {
    private static final int MAX_TICKS_PER_STEP = 5;

    private final Scheduler scheduler;
    private final long periodMs;
    private long steadyAtTickMs;
    private long realAtTickMs;

    public Ticker(Scheduler scheduler, long periodMs) {
        this.scheduler = scheduler;
        this.periodMs = periodMs;
        this.realAtTickMs = scheduler.monotonicMs();
    }

    public void start(Runnable onTick) {
        scheduler.schedule(periodMs, () -> {
            long realMs = scheduler.monotonicMs();
            steadyAtTickMs = steadyAt(realMs);
            realAtTickMs = realMs;
            start(onTick);
            onTick.run();
        });
    }

    /** Milliseconds since this ticker was made, less the pauses. */
    public long nowMs() {
        return steadyAt(scheduler.monotonicMs());
    }

    private long steadyAt(long realMs) {
        return steadyAtTickMs + Math.min(realMs - realAtTickMs, MAX_TICKS_PER_STEP * periodMs);
    }
}
