package io.quorate.jepsen.chaos;

import io.quorate.client.core.Calls;
import io.quorate.client.core.WatchFeed;
import io.quorate.jepsen.check.WatchCheck;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;

/** One production {@link WatchFeed}, to be held against the log batch by batch. */
final class Watcher implements WatchFeed.Sink {
    private final String witness;
    private final Evidence evidence;
    private final History history;
    private final WatchCheck check;
    private final WatchFeed feed;
    private long offset = -1;
    private boolean ended;

    Watcher(String client, Calls calls, Watch watch, Evidence evidence, History history) {
        this.witness = "%s's watch {%s}".formatted(client, History.oneLine(watch));
        this.evidence = evidence;
        this.history = history;
        this.check = new WatchCheck(evidence.ledger, watch, evidence.highestSeen());
        this.feed = calls.watch(watch, this);
    }

    void pause(boolean paused) {
        feed.pause(paused);
    }

    boolean hasEnded() {
        return ended;
    }

    boolean hasReached(long wanted) {
        return offset >= wanted;
    }

    void close() {
        feed.fail(Reason.QUORUM_UNAVAILABLE, "The client has seen enough.");
    }

    @Override
    public void onBatch(ChangeBatch batch) {
        offset = batch.getOffset();
        history.countWatchBatch();
        evidence.checkLater(witness, () -> check.see(batch));
        evidence.sawCommitted(witness, offset);
    }

    @Override
    public void onFailure(Failure failure) {
        ended = true;
        evidence.checkLater(witness, () -> check.seeEnd(failure.getReason()));
    }
}
