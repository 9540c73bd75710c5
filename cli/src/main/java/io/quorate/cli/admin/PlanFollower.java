package io.quorate.cli.admin;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.util.concurrent.Uninterruptibles;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.ClientOptions;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateException;
import io.quorate.proto.api.PlanStatus;
import java.time.Duration;

/** Waits for a plan to end, and shows its progress on stderr: as a bar on a terminal, and otherwise as a line now and then. */
final class PlanFollower {
    private static final Duration POLL_EVERY = Duration.ofMillis(100);
    private static final Duration LINE_EVERY = Duration.ofSeconds(5);
    private static final int BAR_CHARS = 20;
    private static final int MAX_CHARS = 79;

    private final BlockingClient client;
    private final ClientOptions options;
    private final Stopwatch sinceLine = Stopwatch.createStarted();

    @SuppressWarnings("SystemConsoleNull") // The launcher chooses the console that is null without a terminal.
    private final boolean onTerminal = System.console() != null;

    PlanFollower(BlockingClient client, ClientOptions options) {
        this.client = client;
        this.options = options;
    }

    /** Returns its last status. One copy can take hours, so only a plan that is stalled runs into the timeout. */
    PlanStatus follow(long id) {
        Stopwatch stalled = Stopwatch.createStarted();
        try {
            for (int done = -1; ; Uninterruptibles.sleepUninterruptibly(POLL_EVERY)) {
                PlanStatus status = client.describePlan(Freshness.LINEARIZABLE);
                if (status.getId() != id) {
                    throw unfinished(
                            "PLAN_UNDER_WAY",
                            "The plan is over, and another has begun. Use --dry-run to see if anything is left to do.");
                }
                if (status.getState() != PlanStatus.State.RUNNING && status.getState() != PlanStatus.State.CANCELLING) {
                    return status;
                }
                show(status);
                if (!status.getStalled() || status.getDone() != done) {
                    stalled.reset().start();
                } else if (stalled.elapsed().compareTo(options.timeout()) > 0) {
                    throw unfinished(
                            "WAIT_TIMED_OUT",
                            status.getWaitingFor(0) + " The plan stays in force: see `quorate plan follow`.");
                }
                done = status.getDone();
            }
        } catch (QuorateException e) {
            throw unfinished(e.reason().name(), "The plan stays in force, but the wait ended. " + e.getMessage());
        } finally {
            options.err().print(onTerminal ? "\r" + " ".repeat(MAX_CHARS) + "\r" : "");
            options.err().flush();
        }
    }

    static void requireDone(PlanStatus last) {
        if (last.getState() == PlanStatus.State.CANCELLED) {
            throw unfinished("CANCELLED", "The plan was cancelled after " + PlanViews.progress(last) + ".");
        }
    }

    private void show(PlanStatus status) {
        String text = PlanViews.progress(status) + ". "
                + Text.escape(status.getWaitingForCount() == 0 ? "" : status.getWaitingFor(0));
        if (onTerminal) {
            String bar = "#".repeat((int) ((long) BAR_CHARS * status.getDone() / Math.max(1, status.getTotal())));
            String line = "[" + Strings.padEnd(bar, BAR_CHARS, '.') + "] " + text;
            options.err().print("\r" + Strings.padEnd(Ascii.truncate(line, MAX_CHARS, "..."), MAX_CHARS, ' '));
        } else if (sinceLine.elapsed().compareTo(LINE_EVERY) >= 0) {
            sinceLine.reset().start();
            options.err().println(text);
        }
        options.err().flush();
    }

    private static CommandFailure unfinished(String reason, String message) {
        return new CommandFailure(ExitStatus.PARTLY_DONE, reason, message);
    }
}
