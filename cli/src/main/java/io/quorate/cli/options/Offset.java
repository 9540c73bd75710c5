package io.quorate.cli.options;

import static com.google.common.base.Preconditions.checkArgument;

/** The value of an option that is a position in the log. -1 is before the first record. */
public record Offset(long value) {
    public Offset {
        checkArgument(value >= -1, "%s is not an offset. Give one that a command printed.", value);
    }
}
