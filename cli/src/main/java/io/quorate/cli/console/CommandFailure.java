package io.quorate.cli.console;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.function.Supplier;

/** Ends a command with a reason code and a message that names the cause and the remedy. */
public final class CommandFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ExitStatus status;
    private final String reason;

    public CommandFailure(ExitStatus status, String reason, String message) {
        super(message);
        this.status = status;
        this.reason = reason;
    }

    public static CommandFailure usage(String message) {
        return new CommandFailure(ExitStatus.USAGE, "INVALID_USAGE", message);
    }

    public static CommandFailure configuration(String message) {
        return new CommandFailure(ExitStatus.USAGE, "INVALID_CONFIGURATION", message);
    }

    public static CommandFailure outputLost(String message) {
        return new CommandFailure(ExitStatus.PARTLY_DONE, "OUTPUT_LOST", message);
    }

    /** Builds settings from the user's values, whose rejection is then the user's mistake and not a bug. */
    @CanIgnoreReturnValue
    public static <T> T checking(Supplier<T> settings) {
        try {
            return settings.get();
        } catch (IllegalArgumentException e) {
            throw configuration(String.valueOf(e.getMessage()));
        }
    }

    public ExitStatus status() {
        return status;
    }

    public String reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
