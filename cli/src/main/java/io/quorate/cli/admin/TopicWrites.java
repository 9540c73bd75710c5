package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Table;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.ClientOptions;
import io.quorate.client.QuorateException;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicCreated;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.cli.TopicResult;
import io.quorate.proto.cli.TopicResults;
import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One write for each of many topics, and what became of each. */
final class TopicWrites {
    /** Enough to fill batches, and few enough that no write spends its timeout waiting behind the others. */
    static final int WINDOW = 256;

    private record Sent(String name, CompletableFuture<WriteResult> outcome) {}

    private final TopicResults.Builder results = TopicResults.newBuilder().setOffset(-1);
    /** The first failure that is not a refusal or, with none such, the first refusal. */
    private @Nullable QuorateException worst;

    private TopicWrites() {}

    static TopicWrites send(List<String> names, Function<String, CompletableFuture<WriteResult>> write) {
        var writes = new TopicWrites();
        Deque<Sent> window = new ArrayDeque<>();
        for (String name : new LinkedHashSet<>(names)) {
            if (window.size() == WINDOW) {
                writes.await(window.remove());
            }
            window.add(new Sent(name, writes.quorumIsLost() ? notSent() : write.apply(name)));
        }
        window.forEach(writes::await);
        return writes;
    }

    /** Going on would cost one more timeout for each window of names. */
    private boolean quorumIsLost() {
        return worst != null && ExitStatus.of(worst) == ExitStatus.UNKNOWN;
    }

    private static CompletableFuture<WriteResult> notSent() {
        return CompletableFuture.failedFuture(
                new QuorateException(Reason.QUORUM_UNAVAILABLE, "Not sent, as an earlier write got no answer."));
    }

    private void await(Sent sent) {
        TopicResult.Builder result =
                results.addResultsBuilder().setName(sent.name()).setOffset(-1);
        try {
            WriteResult written = sent.outcome().join();
            result.setDone(true).setOffset(written.getOffset());
            results.setOffset(Math.max(results.getOffset(), written.getOffset()));
            if (written.hasTopicCreated()) {
                TopicCreated created = written.getTopicCreated();
                result.setId(created.getId())
                        .setPartitions(created.getPartitions())
                        .setReplicationFactor(created.getReplicationFactor());
            }
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof QuorateException failure)) {
                throw e;
            }
            result.setReason(failure.reason().name()).setMessage(failure.getMessage());
            if (worst == null || (!quorumIsLost() && ExitStatus.of(failure) == ExitStatus.UNKNOWN)) {
                worst = failure;
            }
        }
    }

    TopicResults results() {
        return results.build();
    }

    /** Prints the results, and fails unless all were done. A lone write that failed has only its error to show. */
    void report(String pastTense, ClientOptions options) {
        if (worst == null || results.getResultsCount() > 1) {
            options.print(results(), out -> show(pastTense, out));
        }
        checkAllDone();
    }

    void checkAllDone() {
        if (worst == null) {
            return;
        }
        int all = results.getResultsCount();
        long done = done().count();
        throw new CommandFailure(
                done > 0 ? ExitStatus.PARTLY_DONE : ExitStatus.of(worst),
                worst.reason().name(),
                worst.getMessage() + (all == 1 ? "" : " " + (all - done) + " of " + all + " writes did not succeed."));
    }

    private Stream<TopicResult> done() {
        return results.getResultsList().stream().filter(TopicResult::getDone);
    }

    private void show(String pastTense, PrintWriter out) {
        var failures = new Table("TOPIC", "REASON", "MESSAGE");
        results.getResultsList().stream()
                .filter(result -> !result.getDone())
                .forEach(result -> failures.add(result.getName(), result.getReason(), result.getMessage()));
        List<TopicResult> done = done().toList();
        // A quorum that never answered failed them all alike, as the error will say.
        if (!done.isEmpty() || !quorumIsLost()) {
            failures.printSummary(out);
        }
        if (done.isEmpty()) {
            return;
        }
        TopicResult first = done.get(0);
        String topics = done.size() == 1 ? "topic " + first.getName() : Text.count(done.size(), "topic");
        String shape = first.hasPartitions()
                ? " with " + Text.count(first.getPartitions(), "partition") + " of "
                        + Text.count(first.getReplicationFactor(), "replica")
                : "";
        Views.conclude(pastTense + " " + topics + shape, results.getOffset(), out);
    }
}
