package io.quorate.raft.state;

import static com.google.common.base.Verify.verify;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.raft.store.StoreChange;
import java.util.ArrayList;
import java.util.List;

/**
 * Changes on their way to the disk. One write is under way at a time, and the next takes all that gathered meanwhile:
 * that is group commit. Writes are numbered, so that a part can tell when its change has become durable.
 */
public final class WriteQueue {
    private List<StoreChange> gathered = new ArrayList<>();
    private long started;
    private long finished;
    private long startedAtMs;

    /** Queues the change and returns the number of the write that will carry it. */
    @CanIgnoreReturnValue
    public long add(StoreChange change) {
        gathered.add(change);
        return started + 1;
    }

    public boolean isDurable(long write) {
        return write <= finished;
    }

    public boolean canStart() {
        return started == finished && !gathered.isEmpty();
    }

    public List<StoreChange> start(long nowMs) {
        verify(canStart(), "write %s starts while %s is the last to finish", started + 1, finished);
        List<StoreChange> changes = gathered;
        gathered = new ArrayList<>();
        started++;
        startedAtMs = nowMs;
        return changes;
    }

    public void finish() {
        verify(finished < started, "no write is under way after %s", finished);
        finished++;
    }

    /** For how long the current write has been under way, or 0. */
    public long busyForMs(long nowMs) {
        return started == finished ? 0 : nowMs - startedAtMs;
    }
}
