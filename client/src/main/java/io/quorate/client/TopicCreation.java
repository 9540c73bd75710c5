package io.quorate.client;

import io.quorate.client.core.Calls;
import io.quorate.proto.TopicFanOut;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.Write;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One call to {@link QuorateClient#createTopics}, on the client's thread. */
final class TopicCreation {
    private final CompletableFuture<List<TopicResult>> outcome;
    private final TopicResult[] results;
    private final TopicFanOut fanOut;
    private boolean advancing;

    private TopicCreation(
            Calls calls, List<CreateTopic> topics, boolean dryRun, CompletableFuture<List<TopicResult>> outcome) {
        this.outcome = outcome;
        this.results = new TopicResult[topics.size()];
        TopicFanOut.Sender sender = (position, topic, onReply) -> calls.submit(
                Request.newBuilder()
                        .setWrite(Write.newBuilder().setCreateTopic(topic).setDryRun(dryRun))
                        .build(),
                onReply);
        this.fanOut = new TopicFanOut(topics, sender, (result, position) -> {
            results[position] = result;
            advance();
        });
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
