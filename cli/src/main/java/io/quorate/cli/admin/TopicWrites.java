package io.quorate.cli.admin;

import com.google.common.collect.Lists;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Table;
import io.quorate.client.QuorateException;
import io.quorate.metadata.Words;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.TopicCreated;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.cli.TopicOutcome;
import io.quorate.proto.cli.TopicOutcomes;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What became of one write for each of many topics. */
record TopicWrites(List<TopicResult> results) {
    /** Throws for a lone write that failed, which has only its error to show. */
    Outcome outcome(String verb) {
        List<TopicResult> done = done().toList();
        QuorateException worst = worstFailure();
        if (worst != null && results.size() == 1) {
            throw worst;
        }
        long offset = done.stream()
                .mapToLong(result -> result.getResult().getOffset())
                .max()
                .orElse(-1);
        TopicOutcomes json = TopicOutcomes.newBuilder()
                .setOffset(offset)
                .addAllResults(Lists.transform(results, TopicWrites::forScripts))
                .build();
        Outcome outcome = done.isEmpty()
                ? new Outcome(json, out -> {}, offset, null)
                : Outcome.of(json, verb + describe(done), offset);
        if (worst == null) {
            return outcome;
        }
        ExitStatus status = done.isEmpty() ? ExitStatus.of(worst) : ExitStatus.PARTLY_DONE;
        String count = " %d of %d writes did not succeed.".formatted(results.size() - done.size(), results.size());
        // A quorum that never answered failed them all alike, as the error will say.
        return (status == ExitStatus.UNKNOWN ? outcome : outcome.below(failures()))
                .failing(new CommandFailure(status, worst.reason().name(), worst.getMessage() + count));
    }

    Set<String> namesDone() {
        return done().map(TopicResult::getName).collect(Collectors.toSet());
    }

    private Stream<TopicResult> done() {
        return results.stream().filter(TopicResult::hasResult);
    }

    private Stream<TopicResult> failed() {
        return results.stream().filter(TopicResult::hasFailure);
    }

    /** The first failure that is not a refusal or, with none such, the first refusal. */
    private @Nullable QuorateException worstFailure() {
        return failed().map(result -> new QuorateException(result.getFailure()))
                .reduce((first, next) ->
                        ExitStatus.of(first) == ExitStatus.REFUSED && ExitStatus.of(next) == ExitStatus.UNKNOWN
                                ? next
                                : first)
                .orElse(null);
    }

    private Table failures() {
        var table = new Table("TOPIC", "REASON", "MESSAGE");
        failed().forEach(result -> table.add(
                result.getName(),
                result.getFailure().getReason(),
                result.getFailure().getMessage()));
        return table;
    }

    private static String describe(List<TopicResult> done) {
        TopicResult first = done.get(0);
        String topics = done.size() == 1 ? "topic " + first.getName() : Words.count(done.size(), "topic");
        if (!first.getResult().hasTopicCreated()) {
            return topics;
        }
        TopicCreated created = first.getResult().getTopicCreated();
        return topics + " with " + Words.count(created.getPartitions(), "partition") + " of "
                + Words.count(created.getReplicationFactor(), "replica");
    }

    private static TopicOutcome forScripts(TopicResult result) {
        TopicOutcome.Builder outcome = TopicOutcome.newBuilder().setName(result.getName());
        if (result.hasFailure()) {
            Failure failure = result.getFailure();
            return outcome.setOffset(-1)
                    .setReason(failure.getReason().name())
                    .setMessage(failure.getMessage())
                    .build();
        }
        if (result.getResult().hasTopicCreated()) {
            TopicCreated created = result.getResult().getTopicCreated();
            outcome.setId(created.getId())
                    .setPartitions(created.getPartitions())
                    .setReplicationFactor(created.getReplicationFactor());
        }
        return outcome.setDone(true).setOffset(result.getResult().getOffset()).build();
    }
}
