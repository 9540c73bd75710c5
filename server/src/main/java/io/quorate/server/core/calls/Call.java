package io.quorate.server.core.calls;

import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.WriteResult;
import java.util.Iterator;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Supplier;

/** A request that has yet to get its one outcome. */
record Call(Caller caller, Request request, long arrivedAtMs) {
    Principal principal() {
        return caller.principalOf(request);
    }

    void succeed(WriteResult result) {
        reply(Reply.newBuilder().setResult(result));
    }

    void fail(Reason reason, String message) {
        reply(failure(reason, message));
    }

    void reply(Reply.Builder reply) {
        caller.reply(request, reply.setCallId(request.getCallId()).build());
    }

    void answer(Supplier<Iterator<Answer>> parts) {
        caller.answer(request, new AnswerParts(request.getCallId(), parts));
    }

    /** Fails the calls that arrived before that time, and takes them out of the queue. */
    static <T> void failOld(
            Queue<T> queue, Function<T, Call> callOf, long arrivedBeforeMs, Reason reason, Function<T, String> why) {
        queue.removeIf(waiting -> {
            Call call = callOf.apply(waiting);
            boolean old = call.arrivedAtMs() < arrivedBeforeMs;
            if (old) {
                call.fail(reason, why.apply(waiting));
            }
            return old;
        });
    }

    static Reply.Builder failure(Reason reason, String message) {
        return Reply.newBuilder()
                .setFailure(Failure.newBuilder().setReason(reason).setMessage(message));
    }
}
