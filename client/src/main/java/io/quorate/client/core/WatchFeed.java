package io.quorate.client.core;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.History;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;
import io.quorate.proto.api.WatchRequest;
import io.quorate.proto.api.WatchUpdate;
import io.quorate.transport.Ticker;
import org.jspecify.annotations.Nullable;

/** One watch: delivers whole batches in order, and resumes by offset wherever its stream goes. */
public final class WatchFeed implements Uplink.Listener<WatchUpdate> {
    private static final Uplink.Protocol<WatchRequest, WatchUpdate> WATCH = new Uplink.Protocol<>(
            QuorumGrpc.getWatchMethod(),
            WatchRequest.getDefaultInstance(),
            update -> update.hasStatus() ? update.getStatus() : null);

    public interface Sink {
        /** The first call shows that the watch has its position: no later change can be missed. */
        void onBatch(ChangeBatch batch);

        /** The last call. */
        void onFailure(Failure failure);
    }

    private final Uplink<WatchRequest, WatchUpdate> uplink;
    private final Ticker clock;
    private final long timeoutMs;
    private final Sink sink;
    private Watch watch;
    private @Nullable History history;
    private boolean requested;
    private boolean positioned;
    private ChangeBatch.@Nullable Builder partial;
    private long inTouchAtMs;
    private boolean paused;
    private boolean closed;

    WatchFeed(ClientContext context, Preference preference, Watch watch, Sink sink) {
        this.uplink = new Uplink<>(WATCH, preference, context, this);
        this.clock = context.clock();
        this.timeoutMs = context.timeoutMs();
        this.sink = sink;
        // Whoever asked for an image can take another.
        this.watch = watch.toBuilder()
                .setReload(watch.getReload() || watch.getImage())
                .build();
        this.inTouchAtMs = clock.nowMs();
        uplink.want(true);
    }

    /** Holds the stream back while the program is behind, so that neither end has to buffer. */
    public void pause(boolean paused) {
        this.paused = paused;
        uplink.pauseReading(paused);
        uplink.want(!paused && !closed);
    }

    boolean isClosed() {
        return closed;
    }

    void tick() {
        Failure refusal = uplink.takeRefusal();
        if (refusal != null) {
            fail(refusal.getReason(), refusal.getMessage());
        } else if (paused) {
            inTouchAtMs = clock.nowMs();
        } else if (clock.nowMs() - inTouchAtMs > timeoutMs) {
            fail(Reason.QUORUM_UNAVAILABLE, "Gave up after %d ms. %s".formatted(timeoutMs, whyStuck()));
        } else {
            uplink.tick();
        }
    }

    private String whyStuck() {
        String problem = uplink.whyOutOfTouch();
        if (problem == null && !watch.hasAfterOffset()) {
            return "No controller could confirm the present offset with the leader.";
        }
        return problem != null
                ? problem
                : "The log has reached offset %d, and the watch is to start after %d."
                        .formatted(verifyNotNull(uplink.status()).getOffset(), watch.getAfterOffset());
    }

    /** Ends the watch, and tells its sink so. */
    public void fail(Reason reason, String message) {
        if (!closed) {
            closed = true;
            uplink.close();
            sink.onFailure(
                    Failure.newBuilder().setReason(reason).setMessage(message).build());
        }
    }

    @Override
    public void onStreamChanged() {
        partial = null;
        requested = false;
        if (uplink.status() != null) {
            uplink.pauseReading(paused);
        }
    }

    /** An offset of the old history says nothing of a restored one, so the watch then starts again from an image. */
    private void request(History from) {
        if (history != null && !history.equals(from) && watch.hasAfterOffset()) {
            watch = watch.toBuilder().setImage(true).build();
        }
        history = from;
        requested = true;
        uplink.send(WatchRequest.newBuilder().setWatch(watch).build());
    }

    @Override
    public void onMessage(WatchUpdate update) {
        NodeStatus status = verifyNotNull(uplink.status());
        if (!requested && status.hasHistory()) {
            request(status.getHistory());
        }
        boolean hasOurPosition = watch.hasAfterOffset() && status.getOffset() >= watch.getAfterOffset();
        if (status.getCurrent() && (update.getBatchesCount() > 0 || hasOurPosition)) {
            inTouchAtMs = clock.nowMs();
        }
        update.getBatchesList().forEach(this::take);
        // A controller that is out of touch ends the stream, and another takes it on.
        if (update.hasFailure() && update.getFailure().getReason() != Reason.QUORUM_UNAVAILABLE) {
            fail(update.getFailure().getReason(), update.getFailure().getMessage());
        }
    }

    private void take(ChangeBatch part) {
        if (partial != null || part.getMore()) {
            partial = partial == null ? part.toBuilder() : partial.addAllChanges(part.getChangesList());
        }
        if (part.getMore() || closed) {
            return;
        }
        ChangeBatch batch = partial == null ? part : partial.clearMore().build();
        partial = null;
        if (batch.getKind() != ChangeBatch.Kind.PROGRESS || !positioned || batch.getOffset() > watch.getAfterOffset()) {
            positioned = true;
            watch = watch.toBuilder().setAfterOffset(batch.getOffset()).build();
            sink.onBatch(batch);
        }
    }
}
