package io.quorate.cli.options;

import java.util.List;
import java.util.stream.Stream;

/** Reads a value of one of the API's enums, however it is spelt: DESCRIBE_CONFIGS, describe-configs, DescribeConfigs. */
final class EnumWords {
    private EnumWords() {}

    static <E extends Enum<E>> E parse(String kind, String word, E[] values) {
        List<E> known = Stream.of(values)
                .filter(value -> !value.name().matches("UNRECOGNIZED|.*_UNSPECIFIED"))
                .toList();
        return known.stream()
                .filter(value -> letters(value.name()).equalsIgnoreCase(letters(word)))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(Suggestions.unknown(
                        kind, word, known.stream().map(Enum::name).toList())));
    }

    private static String letters(String word) {
        return word.replaceAll("[-_]", "");
    }
}
