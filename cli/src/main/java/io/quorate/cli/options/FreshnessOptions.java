package io.quorate.cli.options;

import io.quorate.cli.console.CommandFailure;
import io.quorate.client.Freshness;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How up to date a read must be. */
public final class FreshnessOptions {
    @Option(names = "--stale", description = "Answer at once from what the controller has, even with no quorum.")
    private boolean stale;

    @Option(names = "--at-least", paramLabel = "OFFSET", description = "Answer once the controller has this offset.")
    private @Nullable Long atLeast;

    public Freshness freshness() {
        if (atLeast == null) {
            return stale ? Freshness.STALE : Freshness.LINEARIZABLE;
        }
        if (stale) {
            throw CommandFailure.usage("--stale and --at-least contradict each other. Give one of them.");
        }
        if (atLeast < -1) {
            throw CommandFailure.usage("--at-least " + atLeast + " is not an offset. Give one that a command printed.");
        }
        return Freshness.atLeast(atLeast);
    }

    public boolean namesAnOffset() {
        return atLeast != null;
    }
}
