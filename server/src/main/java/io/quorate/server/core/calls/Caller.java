package io.quorate.server.core.calls;

import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Reply;
import java.util.Iterator;
import java.util.function.Supplier;

/** Where a call came from: one of the API's fronts. */
public interface Caller {
    /** Whether this is another controller, whose calls go no further. */
    boolean isForwarder();

    /** Tells this stream from others, so that a broker whose heartbeats it carries can be fenced soon after it breaks. */
    long streamId();

    boolean isGone();

    void reply(Reply reply);

    /** Answers in parts, which are worked out only as the caller reads them. The supplier may throw a {@link Refusal}. */
    void answer(long callId, Supplier<Iterator<Answer>> parts);
}
