package io.quorate.cli.console;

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

    private static boolean isVisible(int character) {
        return switch (Character.getType(character)) {
            case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        };
    }
}
