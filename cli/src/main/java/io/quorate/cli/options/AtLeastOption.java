package io.quorate.cli.options;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The offset that a read must see, on a controller or on a broker. */
public final class AtLeastOption {
    @Option(names = "--at-least", paramLabel = "OFFSET", description = "Answer once the node has applied this offset.")
    private @Nullable Offset atLeast;

    public OptionalLong offset() {
        return atLeast == null ? OptionalLong.empty() : OptionalLong.of(atLeast.value());
    }
}
