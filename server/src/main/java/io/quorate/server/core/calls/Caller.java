package io.quorate.server.core.calls;

import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import java.util.Iterator;

/** Where a call came from: one of the API's fronts. Each request gets one {@link #reply} or one {@link #answer}. */
public interface Caller {
    /** Whether this is another controller, whose calls go no further. */
    boolean isForwarder();

    /** Who makes that request. */
    Principal principalOf(Request request);

    /** Tells this stream from others, so that a broker whose heartbeats it carries can be fenced soon after it breaks. */
    long streamId();

    boolean isGone();

    void reply(Request request, Reply reply);

    /** Answers in parts, which are worked out only as the caller reads them. The last has no {@code more}. */
    void answer(Request request, Iterator<Reply> parts);
}
