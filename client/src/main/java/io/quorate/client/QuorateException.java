package io.quorate.client;

import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** A call did not succeed. Programs branch on {@link #kind} and {@link #reason}; the message is for people. */
public final class QuorateException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        /** The quorum said no. Nothing changed. */
        REFUSED,
        /** No answer could be had in time. Nothing changed. */
        UNAVAILABLE,
        /** The write may have taken effect, or may yet. */
        OUTCOME_UNKNOWN
    }

    private final Reason reason;

    public QuorateException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public QuorateException(Failure failure) {
        this(failure.getReason(), failure.getMessage());
    }

    public Reason reason() {
        return reason;
    }

    public Kind kind() {
        return switch (reason) {
            case OUTCOME_UNKNOWN, OUTCOME_FORGOTTEN -> Kind.OUTCOME_UNKNOWN;
            case QUORUM_UNAVAILABLE, BUSY, BROKER_NOT_AVAILABLE, LEADER_NOT_AVAILABLE, WAIT_TIMED_OUT ->
                Kind.UNAVAILABLE;
            default -> Kind.REFUSED;
        };
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** Waits for a call, and throws its failure from the caller's own stack. */
    static <T> T await(CompletableFuture<T> call) {
        try {
            return call.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new QuorateException(Reason.OUTCOME_UNKNOWN, "Interrupted while waiting. The call goes on.");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof QuorateException failure) {
                throw new QuorateException(failure.reason, failure.getMessage());
            }
            throw new IllegalStateException(e.getCause());
        }
    }

    /** As the API has it. */
    public Failure failure() {
        return Failure.newBuilder().setReason(reason()).setMessage(getMessage()).build();
    }
}
