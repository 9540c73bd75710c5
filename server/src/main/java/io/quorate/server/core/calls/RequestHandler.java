package io.quorate.server.core.calls;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.controller.Background;
import io.quorate.controller.Controller;
import io.quorate.metadata.access.Rights;
import io.quorate.proto.RequestBatcher;
import io.quorate.proto.UnknownFields;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import io.quorate.raft.reads.ReadGrant;
import io.quorate.server.core.observe.Stopwatch;
import io.quorate.server.core.state.CommittedState;
import io.quorate.server.core.state.Timeline;
import io.quorate.transport.Environment;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Turn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The one handler behind every front. It serves reads here, and queues all else for the leader, here or elsewhere. */
public final class RequestHandler {
    private final Raft raft;
    private final CommittedState state;
    private final NodeView view;
    private final CallSettings settings;
    private final Scheduler scheduler;
    private final RandomGenerator random;
    private final Stopwatch stopwatch;
    private final Turn turn;
    private final Background background;
    private final ReadQueue reads;
    private final Transfers transfers;
    private final Forwarder forwarder;

    private final Deque<Call> forLeader = new ArrayDeque<>();
    private long queuedBytes;
    private long queueMovedAtMs;
    private @Nullable Leadership leadership;
    private long grantedTicket;

    public RequestHandler(
            Raft raft,
            CommittedState state,
            NodeView view,
            CallSettings settings,
            Environment environment,
            Stopwatch stopwatch,
            Turn turn,
            Timeline timeline,
            Background background) {
        this.background = background;
        this.stopwatch = stopwatch;
        this.raft = raft;
        this.state = state;
        this.view = view;
        this.settings = settings;
        this.scheduler = environment.scheduler();
        this.random = environment.random();
        this.turn = turn;
        this.reads = new ReadQueue(
                raft,
                state,
                view,
                new SlowReads(state, timeline, background, raft.self().getNodeId()),
                settings.limits().calls());
        this.transfers = new Transfers(raft, state, settings.timing());
        this.forwarder = new Forwarder(environment.dialer(), raft.roster(), settings.timing(), settings.limits(), turn);
    }

    public void handle(Caller caller, Request request, long nowMs) {
        var call = new Call(caller, request, nowMs);
        Read read = request.getRead();
        if (request.getCallCase() == Request.CallCase.CALL_NOT_SET || UnknownFields.inWrite(request.getWrite())) {
            call.fail(
                    Reason.INVALID_REQUEST,
                    "The request is empty, or uses something that this controller does not know. Upgrade the quorum.");
        } else if (request.getSerializedSize() > RequestBatcher.MAX_REQUEST_BYTES + RequestBatcher.ID_BYTES) {
            call.reply(Reply.newBuilder().setFailure(RequestBatcher.tooLarge(request)));
        } else if (request.hasRead() && !needsLeader(read)) {
            reads.add(call);
        } else {
            enqueue(call, nowMs);
        }
        turn.request();
    }

    private static boolean needsLeader(Read read) {
        return read.getCheckStop().hasControllerId() || (read.hasDescribeQuorum() && ReadQueue.isLinearizable(read));
    }

    /** Calls back once the committed state is as fresh as a linearizable read's, or with why it cannot be made so. */
    public void afterReadBarrier(long nowMs, Consumer<@Nullable Failure> then) {
        handle(new ReadBarrier(then), ReadBarrier.REQUEST, nowMs);
    }

    private void enqueue(Call call, long nowMs) {
        Write write = call.request().getWrite();
        if (leadership != null
                && write.hasHeartbeat()
                && !write.getDryRun()
                && new Rights(call.principal(), state.image().acls()).has(Principal.Role.BROKER)) {
            // Counted on arrival: a broker is no less alive for our queue being long.
            Caller caller = call.caller();
            leadership.heard(
                    write.getHeartbeat(), caller.isForwarder() ? Controller.NO_STREAM : caller.streamId(), nowMs);
        }
        if (forLeader.size() >= settings.limits().calls()
                || queuedBytes >= settings.limits().queuedBytes()) {
            failBusy(call);
            return;
        }
        forLeader.add(call);
        queuedBytes += call.request().getSerializedSize();
    }

    /** Whether this node leads, and has applied all that its predecessors wrote. */
    public boolean isInOffice() {
        return leadership != null;
    }

    public int queuedWrites() {
        return forLeader.size();
    }

    public int queuedReads() {
        return reads.size();
    }

    /** Empty unless this node leads. */
    public Map<Integer, Long> brokerLags() {
        return leadership == null ? Map.of() : Map.copyOf(leadership.brokerLags());
    }

    public void callerGone(Caller caller, long nowMs) {
        if (leadership != null) {
            leadership.streamBroke(caller.streamId(), nowMs);
        }
    }

    /** Decides or forwards what is queued. Called before Raft's flush, which sends what this proposes. */
    public void dispatch(long nowMs) {
        int queued = forLeader.size();
        Replica leader = raft.leader();
        forwarder.check(leader, nowMs);
        followRole(nowMs);
        if (leadership != null) {
            decide(leadership, nowMs);
        } else if (leader != null && !raft.isLeader()) {
            forward(leader, nowMs);
        }
        queueMovedAtMs = forLeader.size() < queued ? nowMs : queueMovedAtMs;
    }

    /** Whether another {@link #dispatch} would get further with no new input. */
    public boolean canDispatch() {
        return canTakeOffice() || (leadership != null && !forLeader.isEmpty() && leadership.hasRoom());
    }

    private void followRole(long nowMs) {
        endLeadershipIfOver();
        if (canTakeOffice()) {
            var tip =
                    new Tip(raft, state, scheduler, stopwatch, settings.limits().receiptBytes());
            var controller = new Controller(settings.controller(), history(), tip.image(), random, background, nowMs);
            leadership = new Leadership(raft, state, view, settings, tip, controller);
        }
    }

    /** Until its own first entry is applied, a leader's state may lack what its predecessors wrote. */
    private boolean canTakeOffice() {
        return leadership == null
                && raft.isLeader()
                && state.appliedIndex() == raft.log().lastIndex();
    }

    private void endLeadershipIfOver() {
        if (leadership != null && leadership.isOver()) {
            leadership.abandon();
            stopwatch.deposed();
            leadership = null;
        }
    }

    private void decide(Leadership leadership, long nowMs) {
        boolean sweeping = leadership.startTurn(nowMs);
        long endMs = scheduler.monotonicMs() + Turn.BUDGET_MS;
        while (!forLeader.isEmpty()
                && leadership.hasRoom()
                && !leadership.isTurnSpent()
                && scheduler.monotonicMs() < endMs) {
            Call call = dequeue();
            if (call.caller().isGone() || (!call.request().hasWrite() && !leadership.admits(call))) {
                continue;
            }
            switch (call.request().getCallCase()) {
                case WRITE -> leadership.write(call, nowMs);
                case AWAIT_BROKERS -> leadership.awaitBrokers(call);
                case CHANGE_QUORUM -> leadership.changeQuorum(call);
                case VERIFY_QUORUM -> leadership.verifyQuorum(call, nowMs);
                case TRANSFER -> transfers.start(call, leadership, nowMs);
                default ->
                    leadership.confirm(call, answerAsLeader(call.request().getRead(), nowMs));
            }
        }
        if (sweeping) {
            turn.requestAfterYielding();
        }
    }

    private Reply.Builder answerAsLeader(Read read, long nowMs) {
        return read.hasCheckStop()
                ? ControllerStops.check(raft, view, read.getCheckStop().getControllerId(), nowMs)
                : Reply.newBuilder().setAnswer(Answer.newBuilder().setQuorumStatus(view.quorum()));
    }

    private void forward(Replica leader, long nowMs) {
        while (!forLeader.isEmpty()) {
            Call call = forLeader.element();
            if (call.caller().isForwarder()) {
                call.fail(Reason.QUORUM_UNAVAILABLE, "The leader changed while the call was on its way.");
            } else if (!call.caller().isGone() && !forwarder.offer(call, leader, history(), nowMs)) {
                break;
            }
            dequeue();
        }
        forwarder.flush();
    }

    /** Gives every answer that has become safe to give. */
    public void release(List<ReadGrant> grants, long nowMs) {
        for (ReadGrant grant : grants) {
            grantedTicket = grant.ticket();
            reads.grant(grant);
        }
        reads.release();
        endLeadershipIfOver();
        if (leadership != null) {
            leadership.release(grantedTicket);
            stopwatch.committedThrough(state.appliedIndex());
        }
        view.setAwaitedOffset(leadership == null ? 0 : leadership.awaitedOffset());
        transfers.settle(nowMs);
    }

    /** Fails the calls that have waited for longer than an election takes, so that callers can try elsewhere. */
    public void expire(long nowMs) {
        long arrivedBeforeMs = nowMs - settings.timing().callWaitMs();
        reads.expire(arrivedBeforeMs);
        if (leadership != null) {
            leadership.tick(arrivedBeforeMs, nowMs);
        }
        // A queue that moves is left alone: its calls would only come back, and stand further behind.
        while (!forLeader.isEmpty() && Math.max(forLeader.element().arrivedAtMs(), queueMovedAtMs) < arrivedBeforeMs) {
            if (leadership == null) {
                dequeue().fail(Reason.QUORUM_UNAVAILABLE, view.whyLeaderless());
            } else {
                failBusy(dequeue());
            }
        }
    }

    private void failBusy(Call call) {
        call.fail(
                Reason.BUSY,
                "Controller %d has more writes waiting than it can take. Retry shortly."
                        .formatted(raft.self().getNodeId()));
    }

    @CanIgnoreReturnValue
    private Call dequeue() {
        Call call = forLeader.remove();
        queuedBytes -= call.request().getSerializedSize();
        return call;
    }

    private History history() {
        return verifyNotNull(raft.founding()).getHistory();
    }
}
