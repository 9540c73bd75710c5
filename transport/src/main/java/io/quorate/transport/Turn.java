package io.quorate.transport;

/**
 * Runs an action once after all the input that is already queued, however often it is asked for. This is how everything
 * batches without a timer: a lone input is acted on at once, and a crowd together.
 */
public final class Turn {
    private final Scheduler scheduler;
    private final Runnable task;
    private boolean requested;

    public Turn(Scheduler scheduler, Runnable action) {
        this.scheduler = scheduler;
        this.task = () -> {
            requested = false;
            action.run();
        };
    }

    public void request() {
        if (!requested) {
            requested = true;
            scheduler.execute(task);
        }
    }
}
