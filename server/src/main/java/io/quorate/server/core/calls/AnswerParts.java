package io.quorate.server.core.calls;

import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Reply;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An answer's parts as replies. Nothing is worked out until the first is asked for. */
final class AnswerParts implements Iterator<Reply> {
    private final long callId;
    private final Supplier<Iterator<Answer>> query;
    private @Nullable Iterator<Answer> parts;
    private boolean more = true;

    AnswerParts(long callId, Supplier<Iterator<Answer>> query) {
        this.callId = callId;
        this.query = query;
    }

    @Override
    public boolean hasNext() {
        return more;
    }

    @Override
    public Reply next() {
        var reply = Reply.newBuilder().setCallId(callId);
        try {
            parts = parts == null ? query.get() : parts;
            reply.setAnswer(parts.next()).setMore(parts.hasNext());
        } catch (RuntimeException e) {
            reply.setFailure(Failures.of(e));
        }
        more = reply.getMore();
        return reply.build();
    }
}
