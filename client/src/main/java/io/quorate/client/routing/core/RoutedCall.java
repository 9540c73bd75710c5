package io.quorate.client.routing.core;

import io.quorate.client.QuorateException;
import io.quorate.client.Route;
import io.quorate.proto.api.Reason;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A call from when it is made until its one outcome. */
public final class RoutedCall<T> {
    final String topic;
    final @Nullable IntUnaryOperator partitioner;
    private final Function<Route, ? extends CompletionStage<T>> send;
    private final CompletableFuture<T> outcome;
    long deadlineMs;
    long backoffMs;
    boolean inFlight;

    /** An attempt may have had an effect. */
    boolean inDoubt;

    @Nullable
    Route lastRoute;

    @Nullable
    Throwable lastFailure;

    /**
     * Describes a call.
     *
     * @param partitioner from the topic's partition count to the partition, or null if any that has a leader will do
     */
    public RoutedCall(
            String topic,
            @Nullable IntUnaryOperator partitioner,
            Function<Route, ? extends CompletionStage<T>> send,
            CompletableFuture<T> outcome) {
        this.topic = topic;
        this.partitioner = partitioner;
        this.send = send;
        this.outcome = outcome;
    }

    /** Makes one attempt. Any thread may report its end: with the failure, or with a task that delivers the result. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both ends are passed on.
    void attempt(Route route, Consumer<Runnable> onSuccess, Consumer<Throwable> onFailure) {
        inFlight = true;
        lastRoute = route;
        try {
            send.apply(route).whenComplete((result, failure) -> {
                if (failure == null) {
                    onSuccess.accept(() -> outcome.complete(result));
                } else {
                    Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
                    onFailure.accept(cause == null ? failure : cause);
                }
            });
        } catch (RuntimeException e) {
            onFailure.accept(e);
        }
    }

    /** Also true if the caller has cancelled it. */
    boolean isOver() {
        return outcome.isDone();
    }

    void fail(Throwable failure) {
        outcome.completeExceptionally(failure);
    }

    /** Fails for that reason if no attempt can have had an effect, and otherwise as unknown. */
    public void giveUp(Reason reason, String why) {
        var failure = inDoubt || inFlight
                ? new QuorateException(Reason.OUTCOME_UNKNOWN, why + " The call may or may not have taken effect.")
                : new QuorateException(reason, why);
        failure.initCause(lastFailure);
        fail(failure);
    }
}
