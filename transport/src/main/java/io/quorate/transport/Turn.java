package io.quorate.transport;

/**
 * Runs an action once after all the input that is already queued, however often it is asked for. This is how everything
 * batches without a timer: a lone input is acted on at once, and a crowd together.
 */
public final class Turn {
    /** Work that could go on and on stops after this long, and continues with {@link #requestAfterYielding}. */
    public static final long BUDGET_MS = 5;

    private final Scheduler scheduler;
    private final Runnable task;
    private boolean requested;
    private boolean running;

    public Turn(Scheduler scheduler, Runnable action) {
        this.scheduler = scheduler;
        this.task = () -> {
            requested = false;
            running = true;
            action.run();
            running = false;
        };
    }

    /** From within the action it yields first, or that could keep the thread from its sockets. */
    public void request() {
        if (running) {
            requestAfterYielding();
        } else if (!requested) {
            requested = true;
            scheduler.execute(task);
        }
    }

    /** Lets sockets be read and timers fire first, which a chain of plain requests would put off. */
    public void requestAfterYielding() {
        if (!requested) {
            requested = true;
            scheduler.schedule(0, task);
        }
    }
}
