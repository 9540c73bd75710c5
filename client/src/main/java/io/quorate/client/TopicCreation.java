package io.quorate.client;

import io.quorate.client.core.Calls;
import io.quorate.proto.TopicFanOut;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.Write;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call to {@link QuorateClient#createTopics}, on the client's thread. */
final class TopicCreation {
    private final CompletableFuture<List<TopicResult>> outcome;
    private final TopicResult[] results;
    private final TopicFanOut fanOut;
    private @Nullable Reply unreachable;
    private boolean advancing;

    private TopicCreation(
            Calls calls, List<CreateTopic> topics, boolean dryRun, CompletableFuture<List<TopicResult>> outcome) {
        this.outcome = outcome;
        this.results = new TopicResult[topics.size()];
        this.fanOut = new TopicFanOut(
                topics,
                (position, topic, onReply) ->
                        send(calls, Write.newBuilder().setCreateTopic(topic).setDryRun(dryRun), onReply),
                this::onResult);
    }

    static CompletableFuture<List<TopicResult>> start(ClientThread thread, List<CreateTopic> topics, boolean dryRun) {
        Failure refusal = TopicFanOut.check(topics);
        if (refusal != null) {
            return CompletableFuture.failedFuture(new QuorateException(refusal));
        }
        var outcome = new CompletableFuture<List<TopicResult>>();
        thread.run(
                calls -> new TopicCreation(calls, topics, dryRun, outcome).advance(),
                closed -> outcome.completeExceptionally(new QuorateException(closed)));
        return outcome;
    }

    private void send(Calls calls, Write.Builder write, Consumer<Reply> onReply) {
        if (unreachable == null) {
            calls.submit(Request.newBuilder().setWrite(write).build(), onReply);
        } else {
            onReply.accept(unreachable);
        }
    }

    private void onResult(TopicResult result, int position) {
        results[position] = result;
        Reason reason = result.getFailure().getReason();
        if (unreachable == null && (reason == Reason.QUORUM_UNAVAILABLE || reason == Reason.OUTCOME_UNKNOWN)) {
            // The rest would each wait out the timeout in their turn.
            var failure = Failure.newBuilder()
                    .setReason(Reason.QUORUM_UNAVAILABLE)
                    .setMessage("Not tried, as an earlier topic timed out.");
            unreachable = Reply.newBuilder().setFailure(failure).build();
        }
        advance();
    }

    private void advance() {
        // A result can come at once, from within the loop that starts the writes.
        if (advancing) {
            return;
        }
        advancing = true;
        fanOut.advance();
        advancing = false;
        if (fanOut.isDone()) {
            outcome.complete(List.of(results));
        }
    }
}
