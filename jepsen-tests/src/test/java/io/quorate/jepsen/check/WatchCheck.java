package io.quorate.jepsen.check;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;
import java.util.List;

/** Checks that one watch delivers exactly the log: no gap, no repeat, no step back, and no progress mark ahead of a change. */
public final class WatchCheck {
    private final Ledger ledger;
    private final Watch watch;
    private final long seenAtStart;
    private boolean positioned;
    private long offset;

    /** Takes an offset that had been committed before the watch was opened. */
    public WatchCheck(Ledger ledger, Watch watch, long seenAtStart) {
        this.ledger = ledger;
        this.watch = watch;
        this.seenAtStart = seenAtStart;
        this.positioned = watch.hasAfterOffset();
        this.offset = positioned ? watch.getAfterOffset() : -1;
    }

    public long offset() {
        return offset;
    }

    public void see(ChangeBatch batch) {
        long next = batch.getOffset();
        verify(next >= offset && next <= ledger.last().offset(), "A watch went from offset %s to %s", offset, next);
        verify(
                positioned || next >= seenAtStart,
                "A watch from now started at offset %s, before %s",
                next,
                seenAtStart);
        switch (batch.getKind()) {
            case IMAGE -> {
                verify(watch.getImage(), "A watch got an image that it had not asked for");
                checkChanges(batch, due(State.EMPTY, ledger.at(next)));
            }
            case CHANGES -> {
                verify(positioned && next > offset, "A watch at offset %s got the changes of %s", offset, next);
                checkNothingDueThrough(next - 1);
                checkChanges(batch, due(ledger.before(next), ledger.at(next)));
            }
            default -> {
                verify(positioned || !watch.getImage(), "A watch got a progress mark before its image");
                if (positioned) {
                    checkNothingDueThrough(next);
                }
            }
        }
        positioned = true;
        offset = next;
    }

    public void seeEnd(Reason reason) {
        verify(
                reason == Reason.QUORUM_UNAVAILABLE || (reason == Reason.OFFSET_OUT_OF_RANGE && !watch.getImage()),
                "A watch ended with %s",
                reason);
    }

    private void checkNothingDueThrough(long last) {
        for (long skipped : ledger.batches().subMap(offset, false, last, true).keySet()) {
            List<Change> due = due(ledger.before(skipped), ledger.at(skipped));
            verify(due.isEmpty(), "A watch missed %s", due);
        }
    }

    private static void checkChanges(ChangeBatch batch, List<Change> due) {
        verify(
                batch.getChangesCount() == due.size() && batch.getChangesList().containsAll(due),
                "A watch got %s in place of %s",
                batch,
                due);
    }

    private List<Change> due(State before, State after) {
        List<Change> changes = Differences.between(before, after);
        changes.removeIf(
                change -> (watch.getTopicsCount() > 0 && !watch.getTopicsList().contains(change.getTopic()))
                        || (watch.getTypesCount() > 0 && !watch.getTypesList().contains(change.getType())));
        return changes;
    }
}
