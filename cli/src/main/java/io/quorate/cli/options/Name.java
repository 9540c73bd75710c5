package io.quorate.cli.options;

import static com.google.common.base.Preconditions.checkArgument;

import org.jspecify.annotations.Nullable;

/** A name that selects things. The API reads an empty one as "all", which an unset shell variable must never mean. */
public record Name(String text) {
    public Name {
        checkArgument(!text.isEmpty(), "It is empty. Give a name.");
    }

    /** The name, or the API's "all" if none was given. */
    public static String orAll(@Nullable Name name) {
        return name == null ? "" : name.text();
    }
}
