package io.quorate.server.core.streams;

import io.grpc.Status;
import io.quorate.proto.FailureStatus;
import io.quorate.proto.RequestBatcher;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Requests;
import io.quorate.server.core.calls.Caller;
import io.quorate.server.core.calls.RequestHandler;
import io.quorate.server.core.observe.Stopwatch;
import io.quorate.transport.Link;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Ticker;
import io.quorate.transport.Turn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The batching front: many calls to a message, and many replies. */
final class CallStream extends ClientStream<Requests, Replies> implements Caller {
    // With this much unanswered, the stream is not read until some answers have left.
    private static final int MAX_OPEN_CALLS = 16_384;
    private static final int MAX_OPEN_BYTES = 4 << 20;

    private record Replying(Request request, Reply reply) {}

    private record Answering(Request request, Iterator<Reply> parts) {}

    private final RequestHandler handler;
    private final Stopwatch stopwatch;
    private final Ticker clock;
    private final Scheduler scheduler;
    private final long streamId;
    private final boolean forwarder;
    private final Principal principal;
    private final Deque<Replying> replies = new ArrayDeque<>();
    private final Deque<Answering> answers = new ArrayDeque<>();
    private int openCalls;
    private long openBytes;
    private boolean lastReceived;

    CallStream(Link<Replies> link, Principal principal, Streams streams, long streamId, boolean forwarder) {
        super(link, streams);
        this.principal = principal;
        this.handler = streams.handler();
        this.stopwatch = streams.stopwatch();
        this.clock = streams.clock();
        this.scheduler = streams.scheduler();
        this.streamId = streamId;
        this.forwarder = forwarder;
    }

    @Override
    public void onMessage(Requests requests) {
        if (requests.getRequestsCount() == 0) {
            sendStatus();
        } else if (requests.getRequestsCount() > RequestBatcher.MAX_PER_MESSAGE) {
            close(FailureStatus.of(
                    Reason.POLICY_VIOLATION,
                    "A message holds at most %d requests. Send several.".formatted(RequestBatcher.MAX_PER_MESSAGE)));
            return;
        }
        long nowMs = clock.nowMs();
        for (Request request : requests.getRequestsList()) {
            openCalls++;
            openBytes += request.getSerializedSize();
            handler.handle(this, request, nowMs);
        }
        pauseIfFull();
    }

    @Override
    public void onLastMessage() {
        lastReceived = true;
        wakePrompt();
    }

    @Override
    @Nullable
    Status outcome() {
        return lastReceived && openCalls == 0 ? Status.OK : null;
    }

    @Override
    boolean holdsImage() {
        return !answers.isEmpty();
    }

    @Override
    public boolean isForwarder() {
        return forwarder;
    }

    @Override
    public Principal principalOf(Request request) {
        return forwarder && request.hasForwardedFor() ? request.getForwardedFor() : principal;
    }

    @Override
    public long streamId() {
        return streamId;
    }

    @Override
    public void reply(Request request, Reply reply) {
        replies.add(new Replying(request, reply));
        wakePrompt();
    }

    @Override
    public void answer(Request request, Iterator<Reply> parts) {
        answers.add(new Answering(request, parts));
        wakeBulk();
    }

    @Override
    @Nullable
    Replies nextPrompt(@Nullable NodeStatus status) {
        if (status == null && replies.isEmpty()) {
            return null;
        }
        var message = Replies.newBuilder();
        for (int bytes = 0; bytes < MESSAGE_BYTES && !replies.isEmpty(); ) {
            Replying next = replies.remove();
            bytes += add(message, next.request(), next.reply());
        }
        pauseIfFull();
        return (status == null ? message : message.setStatus(status)).build();
    }

    /** Answers take turns, so that a large one does not hold up the small ones behind it. */
    @Override
    @Nullable
    Replies nextBulk() {
        if (answers.isEmpty()) {
            return null;
        }
        var message = Replies.newBuilder();
        long endMs = scheduler.monotonicMs() + Turn.BUDGET_MS;
        int bytes = 0;
        do {
            Answering next = answers.remove();
            bytes += add(message, next.request(), next.parts().next());
            if (next.parts().hasNext()) {
                answers.add(next);
            }
        } while (bytes < MESSAGE_BYTES && !answers.isEmpty() && scheduler.monotonicMs() < endMs);
        pauseIfFull();
        return message.build();
    }

    private int add(Replies.Builder message, Request request, Reply reply) {
        message.addReplies(reply);
        if (!forwarder) {
            stopwatch.replied(reply);
        }
        if (!reply.getMore()) {
            openCalls--;
            openBytes -= request.getSerializedSize();
        }
        return reply.getSerializedSize();
    }

    private void pauseIfFull() {
        pauseReading(openCalls >= MAX_OPEN_CALLS || openBytes >= MAX_OPEN_BYTES);
    }
}
