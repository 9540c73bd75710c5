package io.quorate.controller;

import com.google.common.base.CharMatcher;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Checks and comparisons of the names that users give. */
final class Text {
    static final CharMatcher LETTERS_AND_DIGITS =
            CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z')).or(CharMatcher.inRange('0', '9'));

    private Text() {}

    /** Whether the text has from one to {@code maxChars} characters, all of them allowed. */
    static boolean isMadeOf(CharMatcher allowed, int maxChars, String text) {
        return !text.isEmpty() && text.length() <= maxChars && allowed.matchesAllOf(text);
    }

    /** The first of the candidates that takes the fewest edits to reach from the text. */
    static String nearest(String text, Collection<String> candidates) {
        return Collections.min(candidates, Comparator.comparingInt(candidate -> editDistance(text, candidate)));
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
