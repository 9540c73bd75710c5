package io.quorate.server.core.streams;

import io.grpc.Status;
import io.quorate.metadata.Acls;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.access.Permissions;
import io.quorate.metadata.access.Visibility;
import io.quorate.proto.FailureStatus;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;
import io.quorate.proto.api.WatchRequest;
import io.quorate.proto.api.WatchUpdate;
import io.quorate.server.core.state.ChangeCursor;
import io.quorate.transport.Link;
import io.quorate.transport.Turn;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Feeds one watcher whole batches of typed changes, in order, and says how far it has got when none pass its filter. */
final class WatchStream extends ClientStream<WatchRequest, WatchUpdate> {
    private static final int MAX_FILTER_TOPICS = 10_000;
    private static final long PROGRESS_MS = 1000;

    /** A watcher that has not read for this long gives up its image, and keeps only its position. */
    private static final long REST_AFTER_MS = 5000;

    private final Principal principal;
    private final Streams streams;
    private final long maxOutOfTouchMs;
    private boolean started;
    private @Nullable ChangeCursor cursor;
    private Predicate<Change> filter = change -> true;
    private List<String> namedTopics = List.of();
    private @Nullable Acls permittedBy;
    private boolean reload;

    /** The batch that is being sent, and its changes that have yet to be. */
    private ChangeBatch heading = ChangeBatch.getDefaultInstance();

    private Iterator<Change> unsent = Collections.emptyIterator();
    private boolean sending;

    /** The watcher gets the batch: it is an image, or something in it has passed the filter. */
    private boolean due;

    private boolean owesProgress = true;
    private long reportedOffset;
    private long progressAtMs;

    private long currentAtMs;
    private @Nullable Failure ending;
    private boolean endingSent;

    WatchStream(Link<WatchUpdate> link, Principal principal, Streams streams, long maxOutOfTouchMs) {
        super(link, streams);
        this.principal = principal;
        this.streams = streams;
        this.maxOutOfTouchMs = maxOutOfTouchMs;
        this.currentAtMs = streams.clock().nowMs();
    }

    @Override
    public void onMessage(WatchRequest request) {
        if (request.hasWatch()) {
            start(request.getWatch());
        } else {
            owesProgress = true;
            sendStatus();
        }
        wakeBulk();
    }

    private void start(Watch watch) {
        if (started || watch.getAfterOffset() < -1) {
            end(Reason.INVALID_REQUEST, "Send one watch per stream, from -1 or an offset.");
        } else if (watch.getTopicsCount() > MAX_FILTER_TOPICS) {
            end(
                    Reason.POLICY_VIOLATION,
                    "A watch names at most %d topics. Leave the filter out.".formatted(MAX_FILTER_TOPICS));
        } else if (watch.getTypesList().stream()
                .anyMatch(type -> type == Change.Type.UNRECOGNIZED || type == Change.Type.TYPE_UNSPECIFIED)) {
            end(Reason.INVALID_REQUEST, "The watch names a type of change that this controller does not know.");
        } else {
            Set<String> topics = new HashSet<>(watch.getTopicsList());
            Set<Change.Type> types = new HashSet<>(watch.getTypesList());
            filter = change -> (topics.isEmpty() || (change.hasTopic() && topics.contains(change.getTopic())))
                    && (types.isEmpty() || types.contains(change.getType()));
            namedTopics = watch.getTopicsList();
            reload = watch.getReload();
            started = true;
            if (watch.hasAfterOffset()) {
                cursor = streams.timeline().after(watch.getAfterOffset());
            } else {
                // "Now" is the quorum's. A node that is still catching up would pass its past off as the present.
                streams.handler()
                        .afterReadBarrier(streams.clock().nowMs(), failure -> startNow(watch.getImage(), failure));
            }
        }
    }

    private void startNow(boolean withImage, @Nullable Failure failure) {
        if (failure == null) {
            cursor = streams.timeline().fromNow(withImage);
            wakeBulk();
        } else {
            end(Reason.QUORUM_UNAVAILABLE, failure.getMessage());
        }
    }

    @Override
    boolean holdsImage() {
        return sending && heading.getKind() == ChangeBatch.Kind.IMAGE;
    }

    @Override
    void tend(long stalledForMs, long nowMs) {
        currentAtMs = streams.view().isCurrent() ? nowMs : currentAtMs;

        if (nowMs - currentAtMs > maxOutOfTouchMs) {
            end(
                    Reason.QUORUM_UNAVAILABLE,
                    "This controller is out of touch with the quorum. Resume the watch on another.");
        } else if (cursor != null && stalledForMs > REST_AFTER_MS) {
            cursor.rest();
        } else if (cursor != null && nowMs >= progressAtMs && cursor.offset() > reportedOffset) {
            owesProgress = true;
            wakeBulk();
        }
    }

    private void end(Reason reason, String message) {
        if (ending == null) {
            ending = Failure.newBuilder().setReason(reason).setMessage(message).build();
            wakePrompt();
        }
    }

    @Override
    @Nullable
    Status outcome() {
        return ending != null && endingSent ? FailureStatus.of(ending) : null;
    }

    @Override
    @Nullable
    WatchUpdate nextPrompt(@Nullable NodeStatus status) {
        if (status != null) {
            return WatchUpdate.newBuilder().setStatus(status).build();
        }
        endingSent = ending != null;
        return ending == null
                ? null
                : WatchUpdate.newBuilder().setFailure(ending).build();
    }

    @Override
    @Nullable
    WatchUpdate nextBulk() {
        ChangeCursor from = cursor;
        if (from == null || ending != null || !isPermitted(from)) {
            return null;
        }
        var update = WatchUpdate.newBuilder();
        long endMs = streams.scheduler().monotonicMs() + Turn.BUDGET_MS;
        boolean more = true;
        for (int bytes = 0; more && bytes < MESSAGE_BYTES && streams.scheduler().monotonicMs() < endMs; ) {
            if (sending) {
                bytes += addPart(update, MESSAGE_BYTES - bytes, endMs);
            } else {
                more = advance(from);
            }
        }
        if (owesProgress && !sending && from.isPositioned() && ending == null) {
            update.addBatches(
                    ChangeBatch.newBuilder().setKind(ChangeBatch.Kind.PROGRESS).setOffset(from.offset()));
            reported(from.offset());
        }
        if (update.getBatchesCount() == 0 && more) {
            // The time went on batches that this watcher does not want.
            wakeBulk();
        }
        return update.getBatchesCount() == 0 ? null : update.build();
    }

    /** Asked whenever the ACLs have changed, once this node has reached the watcher's position. */
    private boolean isPermitted(ChangeCursor from) {
        MetadataImage image = streams.view().image();
        if (image.offset() < Math.max(from.offset(), 0)) {
            return false;
        }
        try {
            if (!image.acls().isSameAs(permittedBy)) {
                Permissions.requireDescribe(principal, namedTopics, image);
                permittedBy = image.acls();
            }
        } catch (Refusal refusal) {
            end(refusal.failure().getReason(), refusal.failure().getMessage());
        }
        return ending == null;
    }

    /** Takes one step, and returns whether another may follow. */
    private boolean advance(ChangeCursor from) {
        ChangeCursor.Step step = from.next();
        if (step instanceof ChangeCursor.Changed changed) {
            heading = changed.heading();
            unsent = changed.changes();
            sending = true;
            due = heading.getKind() == ChangeBatch.Kind.IMAGE;
        } else if (step instanceof ChangeCursor.Trimmed && reload) {
            from.reload();
        } else if (step instanceof ChangeCursor.Trimmed trimmed) {
            end(
                    Reason.OFFSET_OUT_OF_RANGE,
                    "The log now starts after offset %d, so the changes after %d are gone. Watch from the current image."
                            .formatted(trimmed.startOffset(), from.offset()));
        }
        return step != null && ending == null;
    }

    private int addPart(WatchUpdate.Builder update, int maxBytes, long endMs) {
        ChangeBatch.Builder part = heading.toBuilder();
        // By the present ACLs, also for changes long past.
        var visibility = new Visibility(principal, streams.view().image());
        int bytes = 0;
        for (boolean room = true;
                room && unsent.hasNext();
                room = bytes < maxBytes && streams.scheduler().monotonicMs() < endMs) {
            Change next = unsent.next();
            Change change = filter.test(next) ? visibility.filter(next) : null;
            if (change != null) {
                due = true;
                part.addChanges(change);
                bytes += change.getSerializedSize();
            }
        }
        sending = unsent.hasNext();
        if (part.getChangesCount() > 0 || (due && !sending)) {
            update.addBatches(part.setMore(sending));
            bytes += heading.getSerializedSize();
        }
        if (!sending) {
            unsent = Collections.emptyIterator();
        }
        if (due && !sending) {
            reported(heading.getOffset());
        }
        return bytes;
    }

    private void reported(long offset) {
        owesProgress = false;
        reportedOffset = offset;
        progressAtMs = streams.clock().nowMs() + PROGRESS_MS;
    }
}
