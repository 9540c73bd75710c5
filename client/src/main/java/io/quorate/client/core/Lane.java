package io.quorate.client.core;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.metadata.Answers;
import io.quorate.proto.RequestBatcher;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.History;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Requests;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Turn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The calls that share one stream: sends what has gathered, and retries each until it has an outcome or times out. */
final class Lane implements Uplink.Listener<Replies> {
    private static final int MAX_IN_FLIGHT = 8192;
    private static final int MAX_PENDING = 1 << 20;
    private static final long FIRST_PAUSE_MS = 10;
    private static final long MAX_PAUSE_MS = 500;
    private static final Uplink.Protocol<Requests, Replies> PIPELINE = new Uplink.Protocol<>(
            QuorumGrpc.getPipelineMethod(),
            Requests.getDefaultInstance(),
            replies -> replies.hasStatus() ? replies.getStatus() : null);

    private final ClientContext context;
    private final Scheduler scheduler;
    private final boolean needsLeader;
    private final long clientId;
    private final Uplink<Requests, Replies> uplink;
    private final Turn turn;
    private final RequestBatcher batcher = new RequestBatcher();

    /** In order of deadline. For writes that is also the order of id, as only answers in parts move theirs. */
    private final Map<Long, PendingCall> pending = new LinkedHashMap<>();

    private final Deque<PendingCall> unsent = new ArrayDeque<>();
    private int inFlight;
    private long lastId;
    private long pauseMs = FIRST_PAUSE_MS;
    private long resumeAtMs;
    private long streamsOpened;
    private boolean closed;
    private @Nullable History history;
    private Runnable onStatus = () -> {};

    /** When the oldest call last got its outcome. That is progress for every call behind it. */
    private long queueMovedAtMs;

    Lane(ClientContext context, Preference preference) {
        this.context = context;
        this.scheduler = context.environment().scheduler();
        this.needsLeader = preference == Preference.LEADER;
        this.clientId = context.environment().random().nextLong();
        this.uplink = new Uplink<>(PIPELINE, preference, context, this);
        this.turn = new Turn(scheduler, this::flush);
    }

    void submit(Request request, boolean once, Consumer<Reply> onOutcome) {

        if (request.getSerializedSize() > RequestBatcher.MAX_REQUEST_BYTES) {
            onOutcome.accept(Reply.newBuilder()
                    .setFailure(RequestBatcher.tooLarge(request))
                    .build());
        } else if (closed) {
            onOutcome.accept(failure(Reason.QUORUM_UNAVAILABLE, "The client was closed."));
        } else if (pending.size() >= MAX_PENDING) {
            onOutcome.accept(
                    failure(Reason.BUSY, "This client has %d calls waiting. Let some finish.".formatted(MAX_PENDING)));
        } else {
            var call = new PendingCall(++lastId, request, once, onOutcome);
            await(call);
            unsent.add(call);
            turn.request();
        }
    }

    void onStatus(Runnable listener) {
        onStatus = listener;
    }

    long awaitedOffset() {
        NodeStatus status = uplink.status();
        return status == null ? 0 : status.getAwaitedOffset();
    }

    /** Changes whenever the stream breaks or moves. */
    long streamVersion() {
        return streamsOpened;
    }

    private void await(PendingCall call) {
        call.deadlineMs = scheduler.monotonicMs() + context.timeoutMs();
        pending.put(call.id, call);
    }

    private void flush() {
        uplink.want(!pending.isEmpty());
        NodeStatus status = pending.isEmpty() ? null : uplink.status();
        // A write that is kept back while there is no leader is known to have done nothing.
        if (status == null || (needsLeader && !status.hasLeaderId()) || scheduler.monotonicMs() < resumeAtMs) {
            return;
        }
        if (status.hasHistory() && !status.getHistory().equals(history)) {
            enter(status.getHistory());
            return;
        }
        long firstIncomplete = oldest().id;
        while (!unsent.isEmpty() && inFlight < MAX_IN_FLIGHT && uplink.writable()) {
            PendingCall call = unsent.remove();
            if (pending.containsKey(call.id)) {
                inFlight++;
                batcher.add(
                        call.attempt(
                                clientId, firstIncomplete, context.controllers().offset()),
                        uplink::send);
            }
        }
        batcher.flush(uplink::send);
    }

    /** A restored quorum has no receipts of the old one, so it can neither settle a doubt nor be let run the call again. */
    private void enter(History next) {
        history = next;
        for (PendingCall call : List.copyOf(pending.values())) {
            if (call.inDoubt && pending.containsKey(call.id)) {
                giveUp(call, "The cluster has been restored from a backup since this was sent.");
            }
        }
        flush();
    }

    @Override
    public void onStreamChanged() {
        streamsOpened++;
        unsent.clear();
        inFlight = 0;
        for (PendingCall call : pending.values()) {
            if (call.inFlight) {
                call.lost();
            }
            unsent.add(call);
        }
        resumeAtMs = 0;
    }

    @Override
    public void onMessage(Replies replies) {
        for (Reply reply : replies.getRepliesList()) {
            PendingCall call = pending.get(reply.getCallId());
            if (call != null && call.inFlight) {
                onReply(call, reply);
            }
        }
        if (replies.hasStatus()) {
            onStatus.run();
        }
        turn.request();
    }

    @Override
    public boolean isTiedToStream() {
        return pending.values().stream().anyMatch(call -> call.inFlight && call.changesVoters());
    }

    @Override
    public void onWritable() {
        turn.request();
    }

    private void onReply(PendingCall call, Reply reply) {
        if (reply.getMore()) {
            call.parts.add(reply.getAnswer());
            pending.remove(call.id);
            await(call);
            return;
        }
        inFlight--;
        call.inFlight = false;
        if (reply.hasFailure() && isWorthRetrying(call, reply.getFailure().getReason())) {
            retry(call, reply.getFailure());
            return;
        }
        if (call == oldest()) {
            queueMovedAtMs = scheduler.monotonicMs();
        }
        pending.remove(call.id);
        uplink.trust(true);
        pauseMs = FIRST_PAUSE_MS;
        if (reply.hasResult()) {
            context.controllers().sawOffset(reply.getResult().getOffset());
        }
        if (!call.parts.isEmpty() && reply.hasAnswer()) {
            call.parts.add(reply.getAnswer());
            call.onOutcome.accept(
                    Reply.newBuilder().setAnswer(Answers.merge(call.parts)).build());
        } else if (reply.hasFailure() && call.isUnsettled()) {
            call.onOutcome.accept(failure(
                    Reason.OUTCOME_UNKNOWN,
                    reply.getFailure().getMessage() + " An earlier attempt may have made the change."));
        } else {
            call.onOutcome.accept(reply);
        }
    }

    private static boolean isWorthRetrying(PendingCall call, Reason reason) {
        return switch (reason) {
            case QUORUM_UNAVAILABLE, BUSY, OUTCOME_UNKNOWN, WAIT_TIMED_OUT -> true;
            case VOTER_CATCHING_UP -> call.inDoubt;
            // With no earlier attempt to have forgotten, the offset that we gave was merely old.
            case OUTCOME_FORGOTTEN -> !call.inDoubt;
            default -> false;
        };
    }

    private void retry(PendingCall call, Failure failure) {
        switch (failure.getReason()) {
            case OUTCOME_UNKNOWN -> call.lost();
            case OUTCOME_FORGOTTEN -> uplink.ping();
            case QUORUM_UNAVAILABLE -> uplink.trust(false);
            default -> {}
        }
        call.lastFailure = failure;
        unsent.add(call);
        long nowMs = scheduler.monotonicMs();
        if (nowMs >= resumeAtMs) {
            resumeAtMs = nowMs + pauseMs / 2 + context.environment().random().nextLong(pauseMs / 2);
            pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS);
        }
    }

    void tick() {
        if (!pending.isEmpty()) {
            expire();
        }
        // Calls that timed out unsent would otherwise pile up for as long as the quorum is away.
        while (!unsent.isEmpty() && !pending.containsKey(unsent.element().id)) {
            unsent.remove();
        }
        flush();
        uplink.tick();
    }

    private void expire() {
        long nowMs = scheduler.monotonicMs();
        Failure refusal = uplink.takeRefusal();
        while (refusal != null && !pending.isEmpty()) {
            giveUp(oldest(), refusal.getReason(), refusal.getMessage());
        }
        while (!pending.isEmpty() && Math.max(oldest().deadlineMs, queueMovedAtMs + context.timeoutMs()) <= nowMs) {
            giveUp(oldest(), "Gave up after %d ms. %s".formatted(context.timeoutMs(), whyStuck(oldest())));
        }
    }

    void close() {
        closed = true;
        while (!pending.isEmpty()) {
            giveUp(oldest(), "The client was closed.");
        }
    }

    private String whyStuck(PendingCall call) {
        String problem = uplink.whyOutOfTouch();
        if (problem != null) {
            return problem;
        }
        NodeStatus status = verifyNotNull(uplink.status());
        return call.lastFailure == null
                ? "Controller %d is up but did not finish the call.".formatted(status.getNodeId())
                : call.lastFailure.getMessage();
    }

    private void giveUp(PendingCall call, String why) {
        giveUp(call, call.awaitsBrokers() ? Reason.WAIT_TIMED_OUT : Reason.QUORUM_UNAVAILABLE, why);
    }

    private void giveUp(PendingCall call, Reason reason, String why) {
        pending.remove(call.id);
        if (call.inFlight) {
            inFlight--;
            call.lost();
        }
        call.onOutcome.accept(
                call.inDoubt
                        ? failure(Reason.OUTCOME_UNKNOWN, why + " The change may or may not have been made.")
                        : failure(reason, why));
    }

    private PendingCall oldest() {
        return pending.values().iterator().next();
    }

    private static Reply failure(Reason reason, String message) {
        return Reply.newBuilder()
                .setFailure(Failure.newBuilder().setReason(reason).setMessage(message))
                .build();
    }
}
