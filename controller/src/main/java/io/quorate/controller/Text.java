package io.quorate.controller;

import com.google.common.base.CharMatcher;
import io.quorate.metadata.Refusal;
import java.util.Collection;
import java.util.Map;
import java.util.stream.IntStream;

/** Checks and comparisons of the names that users give. */
final class Text {
    static final CharMatcher LETTERS_AND_DIGITS =
            CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z')).or(CharMatcher.inRange('0', '9'));

    static final CharMatcher PRINTABLE = CharMatcher.javaIsoControl().negate();

    /** As long as any name that is worth suggesting. */
    private static final int MAX_COMPARED_CHARS = 40;

    private Text() {}

    /** Whether the text has from one to {@code maxChars} characters, all of them allowed. */
    static boolean isMadeOf(CharMatcher allowed, int maxChars, String text) {
        return !text.isEmpty() && text.length() <= maxChars && allowed.matchesAllOf(text);
    }

    static boolean isName(String text) {
        return isMadeOf(PRINTABLE, Limits.MAX_NAME_CHARS, text);
    }

    static String whyNoName(String text) {
        return Refusal.quote(text) + " is not a name. Use 1 to " + Limits.MAX_NAME_CHARS
                + " characters, and no control characters.";
    }

    /** The first of the candidates that takes the fewest edits to reach from the text's beginning. */
    static String nearest(String text, Collection<String> candidates) {
        String beginning = text.substring(0, Math.min(text.length(), MAX_COMPARED_CHARS));
        return candidates.stream()
                .map(candidate -> Map.entry(candidate, editDistance(beginning, candidate)))
                .min(Map.Entry.comparingByValue())
                .orElseThrow()
                .getKey();
    }

    /** Levenshtein's, one row at a time. */
    private static int editDistance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[to.length()];
    }
}
