package io.quorate.cli.options;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import java.io.Console;
import picocli.CommandLine.Option;

/** Asks before a command destroys or moves things. */
public final class Confirmation {
    @Option(names = "--yes", description = "Do not ask. Needed without a terminal.")
    private boolean yes;

    /** For what a script may do unasked. */
    @SuppressWarnings("SystemConsoleNull") // As below.
    public void askOnATerminal(Runnable showPlan, String question) {
        if (System.console() != null) {
            ask(showPlan, question);
        }
    }

    /** Shows the plan and asks the question, and throws unless the answer is yes. */
    @SuppressWarnings("SystemConsoleNull") // The launcher chooses the console that is null without a terminal.
    public void ask(Runnable showPlan, String question) {
        if (yes) {
            return;
        }
        Console terminal = System.console();
        if (terminal == null) {
            throw CommandFailure.usage(
                    "There is no terminal to ask on. Add --yes to go ahead, or --dry-run to see the plan.");
        }
        showPlan.run();
        String answer = terminal.readLine("%s [y/N] ", question);
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new CommandFailure(ExitStatus.REFUSED, "CANCELLED", "Nothing was changed.");
        }
    }
}
