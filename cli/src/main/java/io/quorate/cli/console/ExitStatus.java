package io.quorate.cli.console;

import io.quorate.client.QuorateException;
import io.quorate.proto.api.Reason;

/** What a script may conclude from the way that a command ended. */
public enum ExitStatus {
    DONE(0),
    /** Nothing changed. */
    REFUSED(1),
    /** Wrong usage or configuration. */
    USAGE(2),
    /** Unreachable, or the outcome is unknown. */
    UNKNOWN(3),
    PARTLY_DONE(4);

    private final int code;

    ExitStatus(int code) {
        this.code = code;
    }

    public static ExitStatus of(QuorateException failure) {
        if (failure.reason() == Reason.AUTHENTICATION_FAILED) {
            return USAGE;
        }
        return failure.kind() == QuorateException.Kind.REFUSED ? REFUSED : UNKNOWN;
    }

    public int code() {
        return code;
    }
}
