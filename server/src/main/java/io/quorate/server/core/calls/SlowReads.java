package io.quorate.server.core.calls;

import com.google.common.collect.Iterators;
import io.quorate.controller.Background;
import io.quorate.controller.BrokerStops;
import io.quorate.controller.plan.Planner;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.access.Permissions;
import io.quorate.metadata.access.Visibility;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.CheckStop;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.server.core.state.CommittedState;
import io.quorate.server.core.state.PastAnswer;
import io.quorate.server.core.state.Timeline;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Supplier;

/** The reads that walk every partition or replay the log, and so cannot be answered in one turn. */
final class SlowReads {
    /** Snapshots wait behind these, on the same thread. */
    private static final int MAX_IN_BACKGROUND = 4;

    private static final int MAX_AWAITING_SNAPSHOT = 64;

    private final CommittedState state;
    private final Timeline timeline;
    private final Background background;
    private final int nodeId;
    private final Deque<Call> awaitingSnapshot = new ArrayDeque<>();
    private int inBackground;
    private long triedAfterLoads;

    SlowReads(CommittedState state, Timeline timeline, Background background, int nodeId) {
        this.state = state;
        this.timeline = timeline;
        this.background = background;
        this.nodeId = nodeId;
    }

    static boolean include(Read read) {
        return read.hasPreviewPlan() || read.hasCheckStop() || PastAnswer.isNeededFor(read);
    }

    void serve(Call call) {
        MetadataImage image = state.image();
        Read read = call.request().getRead();
        var visibility = new Visibility(call.principal(), image);
        try {
            Permissions.require(call.principal(), call.request(), image);
            if (read.hasPreviewPlan()) {
                offload(
                        call,
                        visibility,
                        () -> Answer.newBuilder()
                                .setPlanPreview(Planner.preview(image, read.getPreviewPlan()))
                                .build());
            } else if (read.hasCheckStop()) {
                int brokerId = brokerIn(read.getCheckStop());
                offload(
                        call,
                        visibility,
                        () -> Answer.newBuilder()
                                .setStopVerdict(BrokerStops.check(image, brokerId, visibility::shows))
                                .build());
            } else {
                replay(call, visibility);
            }
        } catch (RuntimeException e) {
            call.reply(Reply.newBuilder().setFailure(Failures.of(e)));
        }
    }

    private static int brokerIn(CheckStop check) {
        if (!check.hasBrokerId()) {
            throw new Refusal(Reason.INVALID_REQUEST, "No node is named. Give a controller's id or a broker's.");
        }
        return check.getBrokerId();
    }

    private void offload(Call call, Visibility visibility, Supplier<Answer> work) {
        requireRoom(inBackground < MAX_IN_BACKGROUND);
        inBackground++;
        background.run(
                work,
                answer -> {
                    inBackground--;
                    call.answer(() -> visibility.filter(Iterators.singletonIterator(answer)));
                },
                failure -> {
                    inBackground--;
                    call.reply(Reply.newBuilder().setFailure(failure));
                });
    }

    private void replay(Call call, Visibility visibility) {
        if (state.isOutrun()) {
            throw new Refusal(
                    Reason.QUORUM_UNAVAILABLE,
                    "Controller %d is catching up by snapshot. Ask another.".formatted(nodeId));
        }
        Iterator<Answer> parts =
                PastAnswer.to(call.request().getRead(), timeline, state.image().offset(), visibility, nodeId);
        if (parts != null) {
            call.answer(() -> visibility.filter(parts));
        } else {
            requireRoom(awaitingSnapshot.size() < MAX_AWAITING_SNAPSHOT);
            awaitingSnapshot.add(call);
        }
    }

    private void requireRoom(boolean room) {
        if (!room) {
            throw new Refusal(
                    Reason.BUSY, "Controller %d has too many long reads under way. Retry shortly.".formatted(nodeId));
        }
    }

    /** Tries those again that waited for a snapshot, once one has been loaded. */
    void release() {
        if (awaitingSnapshot.isEmpty() || triedAfterLoads == timeline.loads()) {
            return;
        }
        triedAfterLoads = timeline.loads();
        for (int left = awaitingSnapshot.size(); left > 0; left--) {
            Call call = awaitingSnapshot.remove();
            if (!call.caller().isGone()) {
                serve(call);
            }
        }
    }
}
