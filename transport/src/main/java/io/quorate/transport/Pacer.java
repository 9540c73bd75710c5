package io.quorate.transport;

import java.util.LinkedHashSet;
import java.util.Set;

/** Shares a thread among streams whose messages are costly to make, so that no number of them holds up a heartbeat. */
public final class Pacer {
    public interface Sender {
        /** Sends one message if it can, and returns whether it did. */
        boolean sendOne();
    }

    private final Scheduler scheduler;
    private final Turn turn;
    private final Set<Sender> waiting = new LinkedHashSet<>();

    public Pacer(Scheduler scheduler) {
        this.scheduler = scheduler;
        this.turn = new Turn(scheduler, this::serve);
    }

    /** Calls on the sender, in turn with the others, until it has nothing more to send. */
    public void wake(Sender sender) {
        waiting.add(sender);
        turn.request();
    }

    private void serve() {
        long endMs = scheduler.monotonicMs() + Turn.BUDGET_MS;
        while (!waiting.isEmpty() && scheduler.monotonicMs() < endMs) {
            Sender sender = waiting.iterator().next();
            waiting.remove(sender);
            if (sender.sendOne()) {
                waiting.add(sender);
            }
        }
        if (!waiting.isEmpty()) {
            turn.requestAfterYielding();
        }
    }
}
