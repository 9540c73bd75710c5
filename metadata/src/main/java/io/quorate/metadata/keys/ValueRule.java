package io.quorate.metadata.keys;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values that a config key accepts. They are read as Kafka reads them: spaces around a value or a list's item do
 * not count, nor does the case of a boolean.
 *
 * @param expected completes the sentence "Use ..."
 * @param isList whether items can be appended to a value and subtracted from it
 */
public record ValueRule(String expected, boolean isList, Predicate<String> acceptsTrimmed) {
    /** Parsing a longer fraction would take time for nothing. */
    private static final int MAX_NUMBER_CHARS = 64;

    public static final ValueRule ANYTHING = new ValueRule("anything", true, value -> true);
    public static final ValueRule BOOLEAN =
            new ValueRule("true or false", value -> isTrue(value) || Ascii.equalsIgnoreCase(value, "false"));
    static final ValueRule FRACTION = new ValueRule("a number from 0 to 1", value -> {
        Double number = value.length() > MAX_NUMBER_CHARS ? null : Doubles.tryParse(value);
        return number != null && number >= 0 && number <= 1;
    });

    private ValueRule(String expected, Predicate<String> acceptsTrimmed) {
        this(expected, false, acceptsTrimmed);
    }

    public static ValueRule between(long min, long max) {
        return new ValueRule("a whole number from " + min + " to " + max, value -> {
            Long number = Longs.tryParse(value);
            return number != null && number >= min && number <= max;
        });
    }

    public static ValueRule intFrom(int min) {
        return between(min, Integer.MAX_VALUE);
    }

    public static ValueRule longFrom(long min) {
        return between(min, Long.MAX_VALUE);
    }

    static ValueRule oneOf(String... choices) {
        return new ValueRule("one of " + String.join(", ", choices), List.of(choices)::contains);
    }

    static ValueRule listOf(String expected, Predicate<String> acceptsItem) {
        return new ValueRule(expected, true, value -> items(value).stream().allMatch(acceptsItem));
    }

    ValueRule or(String literal) {
        return new ValueRule(expected + ", or " + literal, isList, acceptsTrimmed.or(literal::equals));
    }

    public boolean accepts(String value) {
        return acceptsTrimmed.test(value.trim());
    }

    // These read values that a rule has accepted. Null stands for a key that is not set.

    public static boolean isTrue(@Nullable String value) {
        return value != null && Ascii.equalsIgnoreCase(value.trim(), "true");
    }

    public static long number(@Nullable String value, long ifUnset) {
        return value == null ? ifUnset : Long.parseLong(value.trim());
    }

    public static List<String> items(@Nullable String value) {
        return value == null || value.trim().isEmpty()
                ? List.of()
                : Splitter.on(',').splitToList(value).stream().map(String::trim).toList();
    }
}
