package io.quorate.server.core.calls;

import io.quorate.proto.api.QuorumVerified;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.VerifyQuorum;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MarkerRecord;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.server.core.digests.Comparison;
import java.util.ArrayList;
import java.util.List;

/** One term's markers: those that are due, and those that callers ask for and wait on. */
final class Verifications {
    private static final List<MetadataRecord> MARKER = List.of(MetadataRecord.newBuilder()
            .setMarker(MarkerRecord.getDefaultInstance())
            .build());

    private static final int MAX_WAITING = 64;

    private record Waiting(Call call, long marker) {}

    private final Tip tip;
    private final NodeView view;
    private final long intervalMs;
    private final List<Waiting> waiting = new ArrayList<>();
    private long markedOffset;
    private long dueAtMs;

    Verifications(Tip tip, NodeView view, long intervalMs) {
        this.tip = tip;
        this.view = view;
        this.intervalMs = intervalMs;
        this.markedOffset = view.compareDigests().offset();
        // Not from the start of the term, or frequent elections would put it off for ever.
        this.dueAtMs = view.digestedAtMs() + intervalMs;
    }

    /** A log that has not moved gets no marker, so that an idle cluster writes nothing. */
    void markIfDue(long nowMs) {
        if (nowMs >= dueAtMs && tip.image().offset() > markedOffset) {
            mark("", nowMs);
        }
    }

    private void mark(String author, long nowMs) {
        tip.append(author, Cause.VERIFICATION, MARKER, null);
        markedOffset = tip.image().offset();
        dueAtMs = nowMs + intervalMs;
    }

    void start(Call call, long nowMs) {
        VerifyQuorum request = call.request().getVerifyQuorum();
        if (waiting.size() >= MAX_WAITING) {
            call.fail(Reason.BUSY, "The leader has %d verifications under way. Retry shortly.".formatted(MAX_WAITING));
        } else if (request.hasMarker() && request.getMarker() >= 0 && request.getMarker() <= markedOffset) {
            waiting.add(new Waiting(call, request.getMarker()));
        } else {
            mark(call.principal().getName(), nowMs);
            waiting.add(new Waiting(call, markedOffset));
        }
    }

    /** Answers the calls whose result is in, and those that arrived before that time with what there is. */
    void release(long arrivedBeforeMs) {
        if (waiting.isEmpty()) {
            return;
        }
        Comparison comparison = view.compareDigests();
        waiting.removeIf(entry -> {
            boolean reached = comparison.offset() >= entry.marker();
            boolean due = (reached && comparison.isComplete()) || entry.call().arrivedAtMs() < arrivedBeforeMs;
            if (due) {
                QuorumVerified report = reached
                        ? comparison.report()
                        : QuorumVerified.newBuilder()
                                .setOffset(entry.marker())
                                .setConsistent(true)
                                .build();
                entry.call()
                        .succeed(WriteResult.newBuilder()
                                .setOffset(report.getOffset())
                                .setQuorumVerified(report)
                                .build());
            }
            return due;
        });
    }

    void abandon() {
        waiting.forEach(entry -> entry.call().fail(Reason.QUORUM_UNAVAILABLE, Leadership.DEPOSED));
    }
}
