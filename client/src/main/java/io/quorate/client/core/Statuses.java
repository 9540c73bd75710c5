package io.quorate.client.core;

import io.grpc.Status;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Address;
import io.quorate.transport.SocketErrors;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says why a link ended, in words that can follow its address. */
public final class Statuses {
    private Statuses() {}

    public static String describe(Status reason) {
        if (reason.getCode() == Status.Code.UNIMPLEMENTED) {
            return "is another kind of server";
        }
        Throwable cause = reason.getCause();
        String detail = cause == null ? reason.getDescription() : SocketErrors.describe(cause);
        return "failed: "
                + Objects.requireNonNullElse(detail, reason.getCode().name())
                        .lines()
                        .findFirst()
                        .orElse("");
    }

    /** The failure to report if the link ended over the caller's or the server's certificate, or null. */
    public static @Nullable Failure refusalIn(Status reason, Address address) {
        Reason refused = switch (reason.getCode()) {
            case UNAUTHENTICATED -> Reason.AUTHENTICATION_FAILED;
            case PERMISSION_DENIED -> Reason.CLUSTER_AUTHORIZATION_FAILED;
            default -> null;
        };
        return refused == null
                ? null
                : Failure.newBuilder()
                        .setReason(refused)
                        .setMessage(address + ": "
                                + String.valueOf(reason.getDescription()).replaceFirst("^[A-Z_]+: ", ""))
                        .build();
    }
}
