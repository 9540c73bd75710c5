package io.quorate.cli.options;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Makes a write conditional on a topic's being as it was last read. */
public final class IfChangedAtOption {
    @Option(
            names = "--if-changed-at",
            paramLabel = "OFFSET",
            description = "Refuse unless the topic last changed at this offset, which 'topic describe' shows.")
    private @Nullable Offset changedAt;

    public OptionalLong offset() {
        return changedAt == null ? OptionalLong.empty() : OptionalLong.of(changedAt.value());
    }
}
