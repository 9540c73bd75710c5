package io.quorate.proto;

import io.grpc.Metadata;
import io.grpc.Status;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;

/** A failure as the gRPC status that a generated stub sees. */
public final class FailureStatus {
    private static final Metadata.Key<String> REASON =
            Metadata.Key.of("quorate-reason", Metadata.ASCII_STRING_MARSHALLER);

    private FailureStatus() {}

    public static Status of(Reason reason, String message) {
        Status status = codeOf(reason).toStatus().withDescription(reason + ": " + message);
        var trailers = new Metadata();
        trailers.put(REASON, reason.name());
        return status.withCause(status.asException(trailers));
    }

    public static Status of(Failure failure) {
        return of(failure.getReason(), failure.getMessage());
    }

    private static Status.Code codeOf(Reason reason) {
        return switch (reason) {
            case AUTHENTICATION_FAILED -> Status.Code.UNAUTHENTICATED;
            case CLUSTER_AUTHORIZATION_FAILED, TOPIC_AUTHORIZATION_FAILED, GROUP_AUTHORIZATION_FAILED ->
                Status.Code.PERMISSION_DENIED;
            case QUORUM_UNAVAILABLE, VOTER_CATCHING_UP -> Status.Code.UNAVAILABLE;
            case BUSY -> Status.Code.RESOURCE_EXHAUSTED;
            case OUTCOME_UNKNOWN, OUTCOME_FORGOTTEN -> Status.Code.UNKNOWN;
            case WAIT_TIMED_OUT -> Status.Code.DEADLINE_EXCEEDED;
            case UNKNOWN_SERVER_ERROR -> Status.Code.INTERNAL;
            case OFFSET_OUT_OF_RANGE -> Status.Code.OUT_OF_RANGE;
            case TOPIC_ALREADY_EXISTS -> Status.Code.ALREADY_EXISTS;
            case TOPIC_CHANGED, QUORUM_CHANGED -> Status.Code.ABORTED;
            case UNKNOWN_TOPIC_OR_PARTITION,
                    UNKNOWN_TOPIC_ID,
                    BROKER_ID_NOT_REGISTERED,
                    VOTER_NOT_FOUND,
                    RESOURCE_NOT_FOUND -> Status.Code.NOT_FOUND;
            default ->
                reason.name().startsWith("INVALID_") || reason == Reason.POLICY_VIOLATION
                        ? Status.Code.INVALID_ARGUMENT
                        : Status.Code.FAILED_PRECONDITION;
        };
    }
}
