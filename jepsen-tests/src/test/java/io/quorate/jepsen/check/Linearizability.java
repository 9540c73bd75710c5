package io.quorate.jepsen.check;

import static com.google.common.base.Verify.verify;

import com.google.common.base.VerifyException;
import com.google.common.collect.Iterables;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Checks that the calls of a run are linearizable.
 *
 * <p>It searches for no order, as the log is one. Each call is given a place in the log at which the model has the same
 * outcome, and no call may be placed before one that ended before it began. If that works the history is linearizable,
 * whatever produced the log. Calls are to begin and end here in the order in which they really did.
 */
public final class Linearizability {
    private record Begun(Request request, long floor) {}

    private static final Set<Reason> UNKNOWN = Set.of(Reason.OUTCOME_UNKNOWN, Reason.OUTCOME_FORGOTTEN);
    private static final Set<Reason> NOT_TRIED = Set.of(Reason.QUORUM_UNAVAILABLE, Reason.BUSY);

    private final Ledger ledger;
    private final PartitionLeaders leaders;
    private final Map<String, Begun> mayTakeEffect = new HashMap<>();
    private final Set<Long> takenOffsets = new HashSet<>();

    /** The deletions and reassignments that have not ended, or have with an unknown outcome. */
    private final List<Begun> untaggedInDoubt = new ArrayList<>();

    /** The latest place of any call that has ended. */
    private long floor = -1;

    public Linearizability(Ledger ledger, PartitionLeaders leaders) {
        this.ledger = ledger;
        this.leaders = leaders;
    }

    public long floor() {
        return floor;
    }

    /** Some node has shown this offset, so no call that begins from now on may miss it. */
    public void sawCommitted(long offset) {
        floor = Math.max(floor, offset);
    }

    /** Notes that a call begins, and returns what takes its outcome. */
    public Consumer<Reply> begin(Request request) {
        var call = new Begun(request, floor);
        Write write = request.getWrite();
        String tag = write.getDryRun() ? null : Workload.tagOf(write);
        if (Rules.untaggedCause(write) != null) {
            untaggedInDoubt.add(call);
        }
        if (tag != null) {
            mayTakeEffect.put(tag, call);
        }
        return reply -> {
            Reason reason = reply.getFailure().getReason();
            if (reply.hasFailure() && !UNKNOWN.contains(reason)) {
                mayTakeEffect.remove(tag);
            }
            if (!UNKNOWN.contains(reason) && Rules.untaggedCause(write) != null) {
                untaggedInDoubt.remove(call);
            }
            if (!UNKNOWN.contains(reason) && !NOT_TRIED.contains(reason)) {
                sawCommitted(place(call, reply));
            }
        };
    }

    private long place(Begun call, Reply reply) {
        Request request = call.request();
        Read read = request.getRead();
        long earliest = read.getStale() ? 0 : read.hasAtLeast() ? read.getAtLeast() : call.floor();
        if (reply.hasFailure()) {
            Reason reason = reply.getFailure().getReason();
            for (State state : ledger.from(earliest)) {
                if (Rules.allows(request, state, reason)) {
                    return state.offset();
                }
            }
            throw new VerifyException(
                    "%s has not been true since offset %d of %s".formatted(reason, earliest, request));
        }
        long offset = reply.hasAnswer()
                ? Rules.offsetOf(reply.getAnswer())
                : reply.getResult().getOffset();
        verify(
                offset >= earliest,
                "A stale answer: offset %s, though %s had been seen, to %s",
                offset,
                earliest,
                request);
        State state = ledger.at(offset);
        if (reply.hasAnswer()) {
            leaders.seeAll(reply.getAnswer().getClusterMetadata().getTopicsList());
            leaders.seeAll(reply.getAnswer().getTopicDescriptions().getTopicsList());
            verify(
                    Rules.answers(read, state, reply.getAnswer()),
                    "A wrong answer to %s: %s in place of %s",
                    read,
                    reply,
                    state);
        } else if (Rules.alwaysChanges(request.getWrite())) {
            checkEffect(call, offset);
            verify(takenOffsets.add(offset), "Two writes were given offset %s", offset);
        } else if (request.getWrite().hasReassignPartition()
                && !request.getWrite().getDryRun()) {
            verify(
                    Rules.reflects(request.getWrite().getReassignPartition(), state),
                    "Offset %s does not hold %s",
                    offset,
                    request);
            // One that had nothing to change is answered with the offset of whatever came before it.
            if (mayHaveWritten(call, offset)) {
                takenOffsets.add(offset);
            }
        } else {
            verify(
                    Rules.allows(request, state, Reason.REASON_UNSPECIFIED),
                    "%s cannot succeed at offset %s",
                    request,
                    offset);
        }
        return offset;
    }

    private void checkEffect(Begun call, long offset) {
        verify(offset > call.floor(), "Offset %s was seen before its write began: %s", offset, call.request());
        verify(
                Rules.leads(call.request(), ledger.before(offset), ledger.at(offset)),
                "Offset %s does not hold %s",
                offset,
                call.request());
    }

    /** To be called at the end, as a write can take effect long after its caller has moved on. */
    public void finish() {
        ledger.tagOffsets().forEach((tag, offset) -> {
            Begun call = mayTakeEffect.get(tag);
            verify(call != null, "Write %s is at offset %s, but was refused, a dry run or never made", tag, offset);
            if (!takenOffsets.contains(offset)) {
                checkEffect(call, offset);
            }
        });
        ledger.batches().forEach((offset, batch) -> {
            if (Rules.UNTAGGED.containsValue(batch.getCause()) && !takenOffsets.contains(offset)) {
                int author = Iterables.indexOf(untaggedInDoubt, call -> mayHaveWritten(call, offset));
                verify(
                        author >= 0,
                        "Offset %s holds a write that was refused, a dry run or never made: %s",
                        offset,
                        batch);
                untaggedInDoubt.remove(author);
            }
        });
    }

    private boolean mayHaveWritten(Begun call, long offset) {
        return offset > call.floor()
                && ledger.batches().get(offset).getCause()
                        == Rules.untaggedCause(call.request().getWrite())
                && Rules.touches(call.request(), ledger.before(offset), ledger.at(offset));
    }
}
