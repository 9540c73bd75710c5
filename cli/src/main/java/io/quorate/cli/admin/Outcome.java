package io.quorate.cli.admin;

import com.google.protobuf.Message;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Table;
import io.quorate.proto.api.WriteResult;
import java.io.PrintWriter;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a write came to. It has a failure if it has parts, and some were not done. */
record Outcome(
        Message json,
        Consumer<PrintWriter> forPeople,
        long offset,
        @Nullable CommandFailure failure) {
    static Outcome of(WriteResult result, String conclusion) {
        return of(result, conclusion, result.getOffset());
    }

    static Outcome of(Message json, String conclusion, long offset) {
        return new Outcome(json, out -> Views.conclude(conclusion, offset, out), offset, null);
    }

    /** The same, which people see under the first rows of that table. */
    Outcome below(Table details) {
        Consumer<PrintWriter> summary = details::printSummary;
        return new Outcome(json, summary.andThen(forPeople), offset, failure);
    }

    Outcome failing(CommandFailure failure) {
        return new Outcome(json, forPeople, offset, failure);
    }

    boolean anyDone() {
        return failure == null || failure.status() == ExitStatus.PARTLY_DONE;
    }

    void checkAllDone() {
        if (failure != null) {
            throw failure;
        }
    }
}
