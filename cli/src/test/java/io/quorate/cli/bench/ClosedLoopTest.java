package io.quorate.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.cli.console.CommandFailure;
import io.quorate.client.QuorateException;
import io.quorate.proto.api.Reason;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ClosedLoopTest {
    private static final Duration FOREVER = Duration.ofDays(1);

    private final AtomicLong started = new AtomicLong();
    private final AtomicLong finished = new AtomicLong();
    private final CompletableFuture<Void> told = new CompletableFuture<>();

    @Test
    void oneFailureFailsTheRunOnceNothingIsInFlight() {
        var failure = new QuorateException(Reason.OUTCOME_UNKNOWN, "No answer.");
        var loop = new ClosedLoop(
                () -> operation(() -> {
                    throw failure;
                }),
                told);
        assertThatThrownBy(() -> loop.measure(8, Duration.ZERO, FOREVER)).hasCause(failure);
        assertThat(finished).hasValue(started.get());
    }

    @Test
    void aSignalEndsTheRunWithNoResultOnceNothingIsInFlight() {
        var loop = new ClosedLoop(() -> operation(() -> told.complete(null)), told);
        assertThatThrownBy(() -> loop.measure(8, FOREVER, FOREVER)).isInstanceOf(CommandFailure.class);
        assertThat(finished).hasValue(started.get());
    }

    private CompletableFuture<Long> operation(Runnable onTheHundredth) {
        long number = started.incrementAndGet();
        return CompletableFuture.supplyAsync(
                () -> {
                    finished.incrementAndGet();
                    if (number == 100) {
                        onTheHundredth.run();
                    }
                    return number;
                },
                CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS));
    }
}
