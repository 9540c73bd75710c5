package io.quorate.cli.options;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a number with a unit. A bare number is refused, since "5" could mean seconds or milliseconds. */
final class Quantities {
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) ?(\\p{Alpha}*)");
    private static final Map<String, Long> MILLISECONDS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES = Map.of(
            "B",
            1L,
            "KiB",
            1L << 10,
            "MiB",
            1L << 20,
            "GiB",
            1L << 30,
            "TiB",
            1L << 40,
            "KB",
            1_000L,
            "MB",
            1_000_000L,
            "GB",
            1_000_000_000L,
            "TB",
            1_000_000_000_000L);

    private Quantities() {}

    static Duration duration(String text) {
        return Duration.ofMillis(parse(text, MILLISECONDS, "a duration, such as 500ms, 10s, 5m, 2h or 7d"));
    }

    static ByteSize size(String text) {
        return new ByteSize(parse(text, BYTES, "a size, such as 64KiB, 512MiB or 2GB"));
    }

    private static long parse(String text, Map<String, Long> units, String expected) {
        Matcher parts = QUANTITY.matcher(text);
        Long unit = parts.matches() ? units.get(parts.group(2)) : null;
        if (unit == null) {
            if (text.equals("0")) {
                return 0;
            }
            throw new IllegalArgumentException("'" + text + "' is not " + expected + ".");
        }
        try {
            return new BigDecimal(parts.group(1))
                    .multiply(BigDecimal.valueOf(unit))
                    .toBigInteger()
                    .longValueExact();
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("'" + text + "' is too large.", e);
        }
    }
}
