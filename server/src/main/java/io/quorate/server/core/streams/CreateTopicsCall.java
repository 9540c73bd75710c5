package io.quorate.server.core.streams;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.base.VerifyException;
import io.grpc.Status;
import io.quorate.proto.FailureStatus;
import io.quorate.proto.TopicFanOut;
import io.quorate.proto.api.CreateTopicsRequest;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.TopicResults;
import io.quorate.proto.api.Write;
import io.quorate.transport.Link;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A plain call for many topics. It goes on only as its caller reads the results. */
final class CreateTopicsCall extends PlainCall<CreateTopicsRequest, TopicResults> {
    private static final int MESSAGE_BYTES = 256 << 10;

    /** A retry needs the receipts of all of them, and more would push each other out. */
    private static final int MAX_TOPICS_WITH_ID = 100_000;

    private final Map<Long, Consumer<Reply>> inFlight = new HashMap<>();
    private final Deque<TopicResult> results = new ArrayDeque<>();
    private @Nullable TopicFanOut fanOut;

    CreateTopicsCall(Link<TopicResults> link, Principal principal, Streams streams) {
        super(link, principal, streams);
    }

    @Override
    void start(CreateTopicsRequest request) {
        Failure refusal = TopicFanOut.check(request.getTopicsList());
        if (request.hasFirstId() && request.getTopicsCount() > MAX_TOPICS_WITH_ID) {
            close(FailureStatus.of(
                    Reason.POLICY_VIOLATION,
                    "A request with an id holds at most %d topics. Split it up.".formatted(MAX_TOPICS_WITH_ID)));
            return;
        }
        if (refusal != null) {
            close(FailureStatus.of(refusal));
            return;
        }
        TopicFanOut.Sender sender = (position, topic, onReply) -> {
            var write = Write.newBuilder().setCreateTopic(topic).setDryRun(request.getDryRun());
            if (request.hasFirstId()) {
                write.setId(request.getFirstId().toBuilder()
                        .setSequence(request.getFirstId().getSequence() + position));
            }
            inFlight.put((long) position, onReply);
            submit(Request.newBuilder().setCallId(position).setWrite(write));
        };
        fanOut = new TopicFanOut(request.getTopicsList(), sender, (result, position) -> results.add(result));
        wake();
    }

    @Override
    public void reply(Request request, Reply reply) {
        count(reply);
        verifyNotNull(inFlight.remove(request.getCallId())).accept(reply);
        wake();
    }

    @Override
    public void answer(Request request, Iterator<Reply> parts) {
        throw new VerifyException("a write was answered like a read");
    }

    @Override
    public boolean sendOne() {
        if (fanOut == null || !link.writable()) {
            return false;
        }
        if (results.isEmpty() && fanOut.isDone()) {
            close(Status.OK);
            return false;
        }
        if (results.isEmpty()) {
            fanOut.advance();
            return !results.isEmpty();
        }
        var message = TopicResults.newBuilder();
        for (int bytes = 0; bytes < MESSAGE_BYTES && !results.isEmpty(); ) {
            bytes += results.element().getSerializedSize();
            message.addResults(results.remove());
        }
        link.send(message.build());
        return true;
    }
}
