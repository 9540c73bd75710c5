package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import io.quorate.client.core.Calls;
import io.quorate.client.core.WatchFeed;
import io.quorate.jepsen.check.WatchCheck;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;

/** One production {@link WatchFeed}, held against the committed log batch by batch. */
final class SimWatcher implements WatchFeed.Sink {
    private final RaftChecker raft;
    private final World world;
    private final CommittedLog log;
    private final WatchCheck check;
    private final WatchFeed feed;
    private boolean hadImage;
    boolean ended;

    SimWatcher(World world, CommittedLog log, RaftChecker raft, Calls calls, Watch watch) {
        this.raft = raft;
        this.world = world;
        this.log = log;
        this.check = new WatchCheck(log.ledger, watch, log.lastOffset());
        this.feed = calls.watch(watch, this);
    }

    void pause(boolean paused) {
        feed.pause(paused);
    }

    /** Whether it has been told of everything through that offset. */
    boolean hasReached(long offset) {
        return ended || check.offset() >= offset;
    }

    @Override
    public void onBatch(ChangeBatch batch) {
        verify(!ended, "A watch went on after its end, at offset %s", log.lastOffset());
        check.see(batch);
        if (batch.getKind() == ChangeBatch.Kind.IMAGE && hadImage) {
            world.reached.add("a reloaded watch");
        }
        hadImage |= batch.getKind() == ChangeBatch.Kind.IMAGE;
    }

    @Override
    public void onFailure(Failure failure) {
        ended = true;
        check.seeEnd(failure.getReason());
        verify(
                failure.getReason() != Reason.OFFSET_OUT_OF_RANGE || raft.anyTrimmed,
                "A watch was out of range, though no log has been trimmed");
        world.reached.add("a watch that ends with " + failure.getReason());
    }
}
