package io.quorate.server.core.calls;

import com.google.common.collect.Maps;
import io.quorate.controller.Controller;
import io.quorate.controller.Decision;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.access.Permissions;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Write;
import io.quorate.proto.api.WriteId;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Receipt;
import io.quorate.raft.Raft;
import io.quorate.server.core.state.CommittedState;
import io.quorate.server.core.state.Receipts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One term's work as leader: decides writes, and holds each answer until what it rests on is certain. */
final class Leadership {
    static final String DEPOSED = "The leader changed before it could answer.";

    /** Hands proposals to Raft in small lots, so that the backlog cannot run far over its limit. */
    private static final int BYTES_PER_TURN = 512 << 10;

    /** An answer that waits for an entry to commit and, if it wrote nothing, for a read round. */
    private record Held(Call call, Reply.Builder reply, long index, long ticket) {}

    private final Raft raft;
    private final long term;
    private final CommittedState committed;
    private final NodeView view;
    private final CallLimits limits;
    private final KafkaRoster kafkaRoster;
    private final Tip tip;
    private final Controller controller;
    private final Deque<Held> written = new ArrayDeque<>();
    private final Deque<Held> unwritten = new ArrayDeque<>();
    private final BrokerWaits waits = new BrokerWaits();
    private final QuorumChanges changes;
    private final Verifications verifications;
    private long bytesBeforeTurn;
    private long lastBulkIndex;
    private long bulkBeforeLastIndex;

    Leadership(
            Raft raft, CommittedState committed, NodeView view, CallSettings settings, Tip tip, Controller controller) {
        this.raft = raft;
        this.term = raft.term();
        this.committed = committed;
        this.view = view;
        this.limits = settings.limits();
        this.kafkaRoster = new KafkaRoster(raft.roster(), view, tip, settings.kafkaListenerName());
        this.tip = tip;
        this.controller = controller;
        this.changes = new QuorumChanges(raft, tip, view, this::confirm);
        this.verifications = new Verifications(tip, view, settings.verifyIntervalMs());
    }

    boolean isOver() {
        return !raft.isLeader() || raft.term() != term;
    }

    void heard(Heartbeat heartbeat, long streamId, long nowMs) {
        controller.heard(tip.image(), heartbeat, streamId, nowMs);
    }

    void streamBroke(long streamId, long nowMs) {
        controller.streamBroke(streamId, nowMs);
    }

    /** Starts a turn with one batch of what the quorum does unasked, so that a long sweep leaves room for writes. */
    boolean startTurn(long nowMs) {
        bytesBeforeTurn = tip.proposedBytes();
        // Each batch that is not yet committed is one that a small write has to wait behind.
        Decision.Append chore = hasRoom() && bulkBeforeLastIndex <= raft.log().commitIndex()
                ? controller.nextChore(tip.image(), nowMs)
                : null;
        if (chore != null) {
            tip.append("", chore.cause(), chore.records(), null);
            // A fencing is one record, and must not wait for the one before it.
            if (chore.records().size() > 1) {
                bulkBeforeLastIndex = lastBulkIndex;
                lastBulkIndex = tip.index();
            }
            bytesBeforeTurn = tip.proposedBytes();
        }
        return chore != null;
    }

    boolean hasRoom() {
        return raft.canPropose()
                && raft.log().backlogBytes() < limits.backlogBytes()
                && written.size() + unwritten.size() < limits.calls();
    }

    boolean isTurnSpent() {
        return tip.proposedBytes() - bytesBeforeTurn >= BYTES_PER_TURN;
    }

    void write(Call call, long nowMs) {
        Write write = call.request().getWrite();
        if (write.getDryRun()) {
            confirm(call, outcomeOf(decide(call, nowMs)));
            return;
        }
        Reply.Builder known = write.hasId() ? knownOutcome(write.getId()) : null;
        if (known != null) {
            confirm(call, known);
            return;
        }
        Decision decision = decide(call, nowMs);
        String author = call.principal().getName();
        if (decision instanceof Decision.Append append) {
            tip.append(
                    author,
                    append.cause(),
                    append.records(),
                    write.hasId() ? receipt(write.getId(), append.result()) : null);
            written.add(new Held(call, outcomeOf(decision), tip.index(), 0));
            return;
        }
        // Unless a retry's outcome is logged, its first attempt could still arrive and have another.
        if (write.getId().getRetry() && decision instanceof Decision.Unchanged unchanged) {
            tip.append(receipt(write.getId(), unchanged.result()));
        } else if (write.getId().getRetry()
                && decision instanceof Decision.Refuse refuse
                && refuse.failure().getReason() != Reason.BUSY) {
            tip.append(tip.receipt(write.getId()).setRefusal(refuse.failure()));
        }
        confirm(call, outcomeOf(decision));
    }

    private Reply.Builder outcomeOf(Decision decision) {
        if (decision instanceof Decision.Refuse refuse) {
            return Reply.newBuilder().setFailure(refuse.failure());
        }
        WriteResult result =
                decision instanceof Decision.Append append ? append.result() : ((Decision.Unchanged) decision).result();
        return success(result, tip.image().offset());
    }

    void awaitBrokers(Call call) {
        long offset = BrokerWaits.offsetOf(call);
        if (offset > tip.image().offset()) {
            confirm(
                    call,
                    Call.failure(
                            Reason.OFFSET_OUT_OF_RANGE,
                            "The log has not reached offset %d. Give one that a call returned.".formatted(offset)));
        } else if (waits.size() >= limits.calls()) {
            call.fail(
                    Reason.BUSY, "The leader has %d calls waiting for brokers. Retry shortly.".formatted(waits.size()));
        } else {
            waits.add(call);
        }
    }

    Map<Integer, Long> brokerLags() {
        return Maps.transformValues(
                controller.reportedOffsets(tip.image()),
                reported -> Math.max(0, committed.image().offset() - reported));
    }

    long awaitedOffset() {
        return waits.highestOffset();
    }

    void changeQuorum(Call call) {
        changes.add(call);
    }

    void verifyQuorum(Call call, long nowMs) {
        verifications.start(call, nowMs);
    }

    /** Does what is slow or seldom, and answers the calls that arrived before that time as best it can. */
    void tick(long arrivedBeforeMs, long nowMs) {
        waits.expire(arrivedBeforeMs);
        verifications.release(arrivedBeforeMs);
        changes.advance(arrivedBeforeMs, nowMs);
        if (hasRoom() && tip.image().offset() >= 0) {
            verifications.markIfDue(nowMs);
            raiseFormat();
            kafkaRoster.update();
        }
    }

    private void raiseFormat() {
        Decision.Append raise = view.ownFormatLevel() > FormatLevel.of(tip.image())
                ? Controller.raiseFormat(tip.image(), view.commonFormatLevel())
                : null;
        if (raise != null) {
            tip.append("", raise.cause(), raise.records(), null);
        }
    }

    /** Whether the caller may make a call other than a write. If not, it is told so. */
    boolean admits(Call call) {
        try {
            Permissions.require(call.principal(), call.request(), tip.image());
            return true;
        } catch (Refusal refusal) {
            confirm(call, Reply.newBuilder().setFailure(refusal.failure()));
            return false;
        }
    }

    /** Reached only by a write with no receipt: one that was done stays done, though its author has lost the right since. */
    private Decision decide(Call call, long nowMs) {
        try {
            Permissions.require(call.principal(), call.request(), tip.image());
            kafkaRoster.check(call.request().getWrite());
            return controller.decide(tip.image(), call.request().getWrite(), nowMs);
        } catch (RuntimeException e) {
            return new Decision.Refuse(Failures.of(e));
        }
    }

    /** The answer to a write that must not be decided now, or null. */
    private Reply.@Nullable Builder knownOutcome(WriteId id) {
        Receipts.Logged logged = tip.receipts().find(id);
        if (logged != null) {
            Receipt receipt = logged.receipt();
            return receipt.hasRefusal()
                    ? Reply.newBuilder().setFailure(receipt.getRefusal())
                    : success(receipt.getResult(), logged.offset());
        }
        if (id.getFirstIncomplete() > id.getSequence()
                || id.getAfterOffset() > tip.image().offset()) {
            return Call.failure(
                    Reason.INVALID_REQUEST,
                    "A write's first_incomplete may not exceed its sequence, nor its after_offset the log's last offset.");
        }
        return tip.receipts().mayHaveForgotten(id)
                ? Call.failure(
                        Reason.OUTCOME_FORGOTTEN,
                        "This write is too old for the quorum to know whether it ran. Read the state to find out.")
                : null;
    }

    private Receipt.Builder receipt(WriteId id, WriteResult result) {
        Receipt.Builder receipt = tip.receipt(id);
        return result.getDetailCase() == WriteResult.DetailCase.DETAIL_NOT_SET ? receipt : receipt.setResult(result);
    }

    private static Reply.Builder success(WriteResult result, long offset) {
        return Reply.newBuilder().setResult(result.toBuilder().setOffset(offset));
    }

    /**
     * Answers once the tip has committed and a majority has confirmed this leader afresh. The tip could yet be undone,
     * and a successor that we have not heard of could already have moved past it.
     */
    void confirm(Call call, Reply.Builder reply) {
        unwritten.add(new Held(call, reply, tip.index(), raft.requestRead()));
    }

    void release(long grantedTicket) {
        // Confirmed like any answer: a broker may be left out for a fencing that has yet to commit.
        waits.release(
                () -> controller.slowestLiveOffset(tip.image()),
                call -> confirm(call, success(WriteResult.getDefaultInstance(), BrokerWaits.offsetOf(call))));
        changes.release(committed.image().offset());
        release(written, grantedTicket);
        release(unwritten, grantedTicket);
    }

    private void release(Deque<Held> queue, long grantedTicket) {
        while (!queue.isEmpty()
                && queue.element().index() <= committed.appliedIndex()
                && queue.element().ticket() <= grantedTicket) {
            Held held = queue.remove();
            held.call().reply(held.reply());
        }
    }

    /** The next leader may yet commit what this one wrote, so those writes have not failed. */
    void abandon() {
        waits.expire(Long.MAX_VALUE);
        written.forEach(
                held -> held.call().fail(Reason.OUTCOME_UNKNOWN, "The leader changed before the write was committed."));
        unwritten.forEach(held -> held.call().fail(Reason.QUORUM_UNAVAILABLE, DEPOSED));
        changes.abandon();
        verifications.abandon();
    }
}
