package io.quorate.kafka.node;

import com.google.common.base.Enums;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.metadata.Answers;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.server.core.LocalFront;
import java.util.List;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * What came of one item of a request.
 *
 * @param image the committed one just afterwards
 */
public record Outcome(ApiError error, Reply reply, MetadataImage image) {
    /** For an item that never reached the node. */
    public static Outcome refused(ApiException refusal) {
        return new Outcome(ApiError.fromThrowable(refusal), Reply.getDefaultInstance(), MetadataImage.EMPTY);
    }

    static Outcome of(LocalFront.Outcome outcome) {
        List<Reply> parts = ImmutableList.copyOf(outcome.parts());
        Reply last = parts.getLast();
        if (last.hasFailure()) {
            return new Outcome(
                    new ApiError(
                            errorFor(last.getFailure().getReason()),
                            last.getFailure().getMessage()),
                    last,
                    outcome.image());
        }
        Reply whole = last.hasAnswer()
                ? Reply.newBuilder()
                        .setAnswer(Answers.merge(Lists.transform(parts, Reply::getAnswer)))
                        .build()
                : last;
        return new Outcome(ApiError.NONE, whole, outcome.image());
    }

    /** Reasons have Kafka's names wherever Kafka has one. */
    public static Errors errorFor(Reason reason) {
        return switch (reason) {
            case REASON_UNSPECIFIED -> Errors.NONE;
            // Kafka's controller says the same whether or not the write may yet commit.
            case QUORUM_UNAVAILABLE, OUTCOME_UNKNOWN -> Errors.NOT_CONTROLLER;
            case BUSY -> Errors.REQUEST_TIMED_OUT;
            default -> Enums.getIfPresent(Errors.class, reason.name()).or(Errors.UNKNOWN_SERVER_ERROR);
        };
    }

    public boolean isDone() {
        return error.isSuccess();
    }

    public short code() {
        return error.error().code();
    }

    public @Nullable String message() {
        return error.message();
    }

    /** For an item whose failure is the whole request's. */
    @CanIgnoreReturnValue
    public Reply orThrow() {
        if (!isDone()) {
            throw error.exception();
        }
        return reply;
    }
}
