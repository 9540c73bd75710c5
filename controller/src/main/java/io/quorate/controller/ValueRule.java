package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Reason;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values that a config key accepts. They are read as Kafka reads them: spaces around a value or a list's item do
 * not count, nor does the case of a boolean.
 *
 * @param expected completes the sentence "Use ..."
 */
record ValueRule(String expected, Predicate<String> accepts) {
    static final ValueRule ANYTHING = new ValueRule("anything", value -> true);
    static final ValueRule BOOLEAN =
            new ValueRule("true or false", value -> isTrue(value) || Ascii.equalsIgnoreCase(value, "false"));
    static final ValueRule FRACTION = new ValueRule("a number from 0 to 1", value -> {
        Double number = Doubles.tryParse(value);
        return number != null && number >= 0 && number <= 1;
    });

    static ValueRule between(long min, long max) {
        return new ValueRule("a whole number from " + min + " to " + max, value -> {
            Long number = Longs.tryParse(value);
            return number != null && number >= min && number <= max;
        });
    }

    static ValueRule intFrom(int min) {
        return between(min, Integer.MAX_VALUE);
    }

    static ValueRule longFrom(long min) {
        return between(min, Long.MAX_VALUE);
    }

    static ValueRule oneOf(String... choices) {
        return new ValueRule("one of " + String.join(", ", choices), List.of(choices)::contains);
    }

    static ValueRule listOf(String expected, Predicate<String> acceptsItem) {
        return new ValueRule(expected, value -> items(value).stream().allMatch(acceptsItem));
    }

    ValueRule or(String literal) {
        return new ValueRule(expected + ", or " + literal, accepts.or(literal::equals));
    }

    void require(String key, String value) {
        if (!accepts.test(value.trim())) {
            throw new Refusal(
                    Reason.INVALID_CONFIG, quote(value) + " is not a value for " + key + ". Use " + expected + ".");
        }
    }

    // These read values that a rule has accepted. Null stands for a key that is not set.

    static boolean isTrue(@Nullable String value) {
        return value != null && Ascii.equalsIgnoreCase(value.trim(), "true");
    }

    static long number(@Nullable String value, long ifUnset) {
        return value == null ? ifUnset : Long.parseLong(value.trim());
    }

    static List<String> items(@Nullable String value) {
        return value == null || value.trim().isEmpty()
                ? List.of()
                : Splitter.on(',').splitToStream(value).map(String::trim).toList();
    }
}
