package io.quorate.client.core;

import com.google.common.base.Throwables;
import io.grpc.Status;
import java.util.Objects;

/** Says why a link ended, in words that can follow its address. */
public final class Statuses {
    private Statuses() {}

    public static String describe(Status reason) {
        if (reason.getCode() == Status.Code.UNIMPLEMENTED) {
            return "is another kind of server";
        }
        Throwable cause = reason.getCause();
        String detail = cause == null
                ? reason.getDescription()
                : Throwables.getRootCause(cause).getMessage();
        return "failed: "
                + Objects.requireNonNullElse(detail, reason.getCode().name())
                        .lines()
                        .findFirst()
                        .orElse("");
    }
}
