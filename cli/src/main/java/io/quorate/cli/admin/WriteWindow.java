package io.quorate.cli.admin;

import io.quorate.cli.console.ExitStatus;
import io.quorate.client.QuorateException;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.WriteResult;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Sends one write for each of many topics, a bounded number at a time. */
final class WriteWindow {
    /** Enough to fill batches, and few enough that no write spends its timeout waiting behind the others. */
    static final int SIZE = 256;

    private record Sent(String name, CompletableFuture<WriteResult> outcome) {}

    private final List<TopicResult> results = new ArrayList<>();
    /** Going on would then cost one more timeout for each window of names. */
    private boolean quorumIsLost;

    private WriteWindow() {}

    static List<TopicResult> send(List<String> names, Function<String, CompletableFuture<WriteResult>> write) {
        var writes = new WriteWindow();
        Deque<Sent> window = new ArrayDeque<>();
        for (String name : new LinkedHashSet<>(names)) {
            if (window.size() == SIZE) {
                writes.await(window.remove());
            }
            window.add(new Sent(name, writes.quorumIsLost ? notSent() : write.apply(name)));
        }
        window.forEach(writes::await);
        return writes.results;
    }

    private static CompletableFuture<WriteResult> notSent() {
        return CompletableFuture.failedFuture(
                new QuorateException(Reason.QUORUM_UNAVAILABLE, "Not sent, as an earlier write got no answer."));
    }

    private void await(Sent sent) {
        TopicResult.Builder result = TopicResult.newBuilder().setName(sent.name());
        try {
            result.setResult(sent.outcome().join());
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof QuorateException failure)) {
                throw e;
            }
            result.setFailure(failure.failure());
            quorumIsLost |= ExitStatus.of(failure) == ExitStatus.UNKNOWN;
        }
        results.add(result.build());
    }
}
