package io.quorate.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.client.QuorateException;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.cli.TopicOutcome;
import io.quorate.proto.cli.TopicOutcomes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicWritesTest {
    @ParameterizedTest
    @CsvSource({
        "done TOPIC_ALREADY_EXISTS, PARTLY_DONE, TOPIC_ALREADY_EXISTS",
        "done OUTCOME_UNKNOWN, PARTLY_DONE, OUTCOME_UNKNOWN",
        "INVALID_CONFIG TOPIC_ALREADY_EXISTS, REFUSED, INVALID_CONFIG",
        "TOPIC_ALREADY_EXISTS OUTCOME_UNKNOWN, UNKNOWN, OUTCOME_UNKNOWN"
    })
    void refusedIsClaimedOnlyIfNothingCanHaveChanged(String outcomes, ExitStatus status, String reason) {
        var writes = new TopicWrites(WriteWindow.send(
                Splitter.on(' ').splitToList(outcomes),
                name -> name.equals("done") ? done(7) : failed(Reason.valueOf(name))));
        assertThatThrownBy(writes.outcome("Deleted ")::checkAllDone)
                .isInstanceOfSatisfying(CommandFailure.class, failure -> {
                    assertThat(failure.status()).isEqualTo(status);
                    assertThat(failure.reason()).isEqualTo(reason);
                });
    }

    @Test
    void eachNameIsSentOnceAndTheOffsetCoversAll() {
        var writes = new TopicWrites(WriteWindow.send(List.of("9", "4", "9"), name -> done(Long.parseLong(name))));
        var json = (TopicOutcomes) writes.outcome("Deleted ").json();
        assertThat(json.getResultsList()).extracting(TopicOutcome::getName).containsExactly("9", "4");
        assertThat(json.getOffset()).isEqualTo(9);
    }

    @Test
    void aLostQuorumIsSentOnlyOneWindow() {
        List<String> names =
                IntStream.range(0, 5000).mapToObj(Integer::toString).toList();
        var sent = new AtomicInteger();
        List<TopicResult> results = WriteWindow.send(names, name -> {
            sent.incrementAndGet();
            return failed(Reason.OUTCOME_UNKNOWN);
        });
        assertThat(sent).hasValue(WriteWindow.SIZE);
        assertThat(results).hasSize(5000).noneMatch(TopicResult::hasResult);
    }

    private static CompletableFuture<WriteResult> done(long offset) {
        return CompletableFuture.completedFuture(
                WriteResult.newBuilder().setOffset(offset).build());
    }

    private static CompletableFuture<WriteResult> failed(Reason reason) {
        return CompletableFuture.failedFuture(new QuorateException(reason, "No."));
    }
}
