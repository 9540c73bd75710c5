package io.quorate.server.core.streams;

import com.google.protobuf.MessageLite;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.quorate.metadata.Answers;
import io.quorate.proto.FailureStatus;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A plain call that stands for one request. */
final class SingleCall<Q extends MessageLite, R> extends PlainCall<Q, R> {
    private static final int MAX_GATHERED_BYTES = 1 << 20;

    private final boolean inParts;
    private final BiFunction<Request.Builder, Q, Request.Builder> wrap;
    private final Function<Reply, R> unwrap;
    private Iterator<Reply> parts = Collections.emptyIterator();
    private final List<Answer> gathered = new ArrayList<>();
    private int gatheredBytes;

    private SingleCall(
            Link<R> link,
            Principal principal,
            Streams streams,
            boolean inParts,
            BiFunction<Request.Builder, Q, Request.Builder> wrap,
            Function<Reply, R> unwrap) {
        super(link, principal, streams);
        this.inParts = inParts;
        this.wrap = wrap;
        this.unwrap = unwrap;
    }

    static <Q extends MessageLite, R> Endpoint<Q, R> endpoint(
            MethodDescriptor<Q, R> method,
            Streams streams,
            BiFunction<Request.Builder, Q, Request.Builder> wrap,
            Function<Reply, R> unwrap) {
        boolean inParts = !method.getType().serverSendsOneMessage();
        return new Endpoint<>(
                method,
                Endpoint.EVERY_ROLE,
                (link, caller) -> new SingleCall<>(link, caller, streams, inParts, wrap, unwrap));
    }

    @Override
    void start(Q request) {
        submit(wrap.apply(Request.newBuilder(), request));
    }

    @Override
    public void reply(Request request, Reply reply) {
        count(reply);
        if (reply.hasFailure()) {
            close(FailureStatus.of(reply.getFailure()));
        } else if (reply.getMore() && !inParts) {
            gather(reply.getAnswer());
        } else if (!gathered.isEmpty()) {
            gathered.add(reply.getAnswer());
            link.send(unwrap.apply(
                    reply.toBuilder().setAnswer(Answers.merge(gathered)).build()));
            close(Status.OK);
        } else {
            link.send(unwrap.apply(reply));
            if (!reply.getMore()) {
                close(Status.OK);
            }
        }
    }

    /** An answer that took long to find comes in many parts, however small it is. */
    private void gather(Answer part) {
        gathered.add(part);
        gatheredBytes += part.getSerializedSize();
        if (gatheredBytes > MAX_GATHERED_BYTES) {
            close(FailureStatus.of(
                    Reason.POLICY_VIOLATION, "The answer is too large for one message. Call ReadInParts."));
        }
    }

    @Override
    public void answer(Request request, Iterator<Reply> parts) {
        this.parts = parts;
        wake();
    }

    @Override
    public boolean sendOne() {
        if (isGone() || !parts.hasNext() || !link.writable()) {
            return false;
        }
        reply(Request.getDefaultInstance(), parts.next());
        return true;
    }
}
