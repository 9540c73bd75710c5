package io.quorate.server.core.observe;

import io.quorate.proto.api.Reply;
import io.quorate.transport.Scheduler;

/** Times a node's work for its observer, if it has one. */
public final class Stopwatch {
    private final Scheduler scheduler;
    private Observer observer = Observer.NONE;
    private long syncStartedNanos;

    /** One batch is timed at a time. */
    private long timedIndex;

    private long proposedNanos;

    public Stopwatch(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public void setObserver(Observer observer) {
        this.observer = observer;
    }

    public void syncStarted() {
        syncStartedNanos = scheduler.monotonicNanos();
    }

    public void syncEnded() {
        observer.synced(scheduler.monotonicNanos() - syncStartedNanos);
    }

    public void proposed(long index) {
        if (timedIndex == 0) {
            timedIndex = index;
            proposedNanos = scheduler.monotonicNanos();
        }
    }

    public void committedThrough(long index) {
        if (timedIndex != 0 && index >= timedIndex) {
            timedIndex = 0;
            observer.committed(scheduler.monotonicNanos() - proposedNanos);
        }
    }

    public void deposed() {
        timedIndex = 0;
    }

    /** Takes each reply to a client. */
    public void replied(Reply reply) {
        if (reply.hasFailure()) {
            observer.refused(reply.getFailure().getReason());
        }
    }
}
