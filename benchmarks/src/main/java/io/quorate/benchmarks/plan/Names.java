package io.quorate.benchmarks.plan;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine;

/** Constants as the command line and the saved figures spell them, such as {@code cold-start}. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static <E extends Enum<E>> E parse(Class<E> type, String name) {
        List<E> all = List.of(type.getEnumConstants());
        return all.stream()
                .filter(constant -> of(constant).equals(name))
                .findAny()
                .orElseThrow(() -> new CommandLine.TypeConversionException("'%s' is none of %s."
                        .formatted(name, all.stream().map(Names::of).toList())));
    }
}
