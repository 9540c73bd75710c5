package io.quorate.server.core.streams;

import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Requests;
import io.quorate.server.core.calls.Caller;
import io.quorate.server.core.calls.RequestHandler;
import io.quorate.transport.Link;
import io.quorate.transport.Ticker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The batching front: many calls to a message, and many replies. */
final class CallStream extends ClientStream<Requests, Replies> implements Caller {
    private static final int MESSAGE_BYTES = 256 << 10;

    private record Answering(long callId, Supplier<Iterator<Answer>> parts) {}

    private final RequestHandler handler;
    private final Ticker clock;
    private final long streamId;
    private final boolean forwarder;
    private final Deque<Reply> replies = new ArrayDeque<>();
    private final Deque<Answering> answers = new ArrayDeque<>();

    CallStream(Link<Replies> link, Streams streams, long streamId, boolean forwarder) {
        super(link, streams.view(), streams.scheduler(), streams::remove);
        this.handler = streams.handler();
        this.clock = streams.clock();
        this.streamId = streamId;
        this.forwarder = forwarder;
    }

    @Override
    public void onMessage(Requests requests) {
        if (requests.getRequestsCount() == 0) {
            sendStatus();
        }
        long nowMs = clock.nowMs();
        for (Request request : requests.getRequestsList()) {
            handler.handle(this, request, nowMs);
        }
    }

    @Override
    public boolean isForwarder() {
        return forwarder;
    }

    @Override
    public long streamId() {
        return streamId;
    }

    @Override
    public void reply(Reply reply) {
        replies.add(reply);
        wake();
    }

    @Override
    public void answer(long callId, Supplier<Iterator<Answer>> parts) {
        answers.add(new Answering(callId, parts));
        wake();
    }

    @Override
    @Nullable
    Replies nextMessage(@Nullable NodeStatus status) {
        if (status == null && replies.isEmpty() && answers.isEmpty()) {
            return null;
        }
        var message = Replies.newBuilder();
        for (int bytes = 0; bytes < MESSAGE_BYTES && !(replies.isEmpty() && answers.isEmpty()); ) {
            Reply reply = replies.isEmpty() ? nextPart() : replies.remove();
            message.addReplies(reply);
            bytes += reply.getSerializedSize();
        }
        return (status == null ? message : message.setStatus(status)).build();
    }

    /** Answers take turns, so that a large one does not hold up the small ones behind it. */
    private Reply nextPart() {
        Answering answering = answers.remove();
        var reply = Reply.newBuilder().setCallId(answering.callId());
        try {
            Iterator<Answer> parts = answering.parts().get();
            reply.setAnswer(parts.next()).setMore(parts.hasNext());
            if (reply.getMore()) {
                answers.add(new Answering(answering.callId(), () -> parts));
            }
        } catch (Refusal refusal) {
            reply.setFailure(refusal.failure());
        }
        return reply.build();
    }
}
