package io.quorate.cli.options;

import io.quorate.cli.console.CommandFailure;
import io.quorate.client.Freshness;
import java.util.OptionalLong;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How up to date a read must be. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class FreshnessOptions {
    @Option(names = "--stale", description = "Answer at once from what the controller has, even with no quorum.")
    private boolean stale;

    @Mixin
    private AtLeastOption atLeast;

    public Freshness freshness() {
        OptionalLong offset = atLeast();
        if (offset.isPresent()) {
            return Freshness.atLeast(offset.getAsLong());
        }
        return stale ? Freshness.STALE : Freshness.LINEARIZABLE;
    }

    public OptionalLong atLeast() {
        if (stale && atLeast.offset().isPresent()) {
            throw CommandFailure.usage("--stale and --at-least contradict each other. Give one of them.");
        }
        return atLeast.offset();
    }
}
