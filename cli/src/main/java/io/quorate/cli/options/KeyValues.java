package io.quorate.cli.options;

import io.quorate.cli.console.CommandFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code KEY=VALUE} arguments. */
public final class KeyValues {
    private KeyValues() {}

    public static Map<String, String> parse(List<String> arguments) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String argument : arguments) {
            int equals = argument.indexOf('=');
            if (equals < 1) {
                // It is not quoted, since it may be the rest of a secret that the shell has split.
                throw CommandFailure.usage(
                        "Config %d is not KEY=VALUE, such as retention.ms=86400000. Quote a value with spaces."
                                .formatted(values.size() + 1));
            }
            String key = argument.substring(0, equals);
            if (values.put(key, argument.substring(equals + 1)) != null) {
                throw CommandFailure.usage("'" + key + "' is given twice. Give it once.");
            }
        }
        return values;
    }
}
