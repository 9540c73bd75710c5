package io.quorate.cli;

import com.google.common.base.Throwables;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Text;
import io.quorate.client.QuorateException;
import io.quorate.metadata.FormatLevel;
import io.quorate.raft.store.StoreException;
import io.quorate.transport.ConfigurationException;
import java.io.PrintWriter;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Turns a failure into one line and an exit status. */
final class Errors {
    private Errors() {}

    static int report(Throwable thrown, PrintWriter err) {
        Throwable cause =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        CommandFailure failure = expected(cause);
        if (failure == null) {
            err.println("error: INTERNAL_ERROR: This is a bug in Quorate. Please report it, with what follows.");
            Throwables.getStackTraceAsString(cause)
                    .lines()
                    .forEach(line -> err.println(Text.escape(line.replace("\t", "    "))));
            return ExitStatus.UNKNOWN.code();
        }
        err.println("error: " + failure.reason() + ": " + Text.escape(failure.getMessage()));
        return failure.status().code();
    }

    private static @Nullable CommandFailure expected(Throwable cause) {
        String message = String.valueOf(cause.getMessage());
        return switch (cause) {
            case CommandFailure failure -> failure;
            case QuorateException failure ->
                new CommandFailure(ExitStatus.of(failure), failure.reason().name(), message);
            case ConfigurationException _, FormatLevel.TooNewException _ -> CommandFailure.configuration(message);
            case StoreException _ -> new CommandFailure(ExitStatus.REFUSED, "STORAGE_FAILURE", message);
            default -> null;
        };
    }
}
