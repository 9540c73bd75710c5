package io.quorate.cli.console;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Words for people. */
public final class Text {
    private Text() {}

    /** Spells out what a terminal would act on or hide, so that a user's text cannot forge a line or recolour one. */
    public static String escape(String text) {
        var escaped = new StringBuilder(text.length());
        text.codePoints().forEach(character -> {
            switch (character) {
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                case '\t' -> escaped.append("\\t");
                default -> {
                    if (isVisible(character)) {
                        escaped.appendCodePoint(character);
                    } else {
                        escaped.append("\\u%04x".formatted(character));
                    }
                }
            }
        });
        return escaped.toString();
    }

    /** Such as "1 topic" or "2,000 topics". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Such as "1,2,3", which options read back. */
    public static String commas(List<?> items) {
        return items.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    private static boolean isVisible(int character) {
        return switch (Character.getType(character)) {
            case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        };
    }
}
