package io.quorate.cli.options;

import com.google.common.base.CharMatcher;
import io.quorate.cli.console.CommandFailure;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads Java properties, and refuses what that format would silently take for something else than was meant. */
final class PropertiesFile {
    private static final Pattern COMMENT = Pattern.compile("\\s*[#!].*");
    /** What {@link Properties#store} writes, and the continuation of a list on the next line. */
    private static final Pattern MEANT_BACKSLASH = Pattern.compile("\\\\([\\\\:=#! ]|u\\p{XDigit}{4})|[,=]\\s*\\\\$");

    private static final Pattern TRAILING_COMMENT = Pattern.compile("(^|\\s)(#|;|//\\s)");
    private static final CharMatcher QUOTE = CharMatcher.anyOf("\"'`\u2018\u2019\u201c\u201d");

    private final Path file;
    private final Map<String, String> values = new LinkedHashMap<>();

    private PropertiesFile(Path file) {
        this.file = file;
    }

    static Map<String, String> read(Path file) {
        var reader = new PropertiesFile(file);
        try {
            reader.parse(CharMatcher.is('\uFEFF').trimLeadingFrom(Files.readString(file)));
            return reader.values;
        } catch (CharacterCodingException e) {
            throw mistake(file, "It is not UTF-8 text. Save it as UTF-8.");
        } catch (NoSuchFileException e) {
            throw mistake(file, "There is no such file. Correct --config.");
        } catch (IOException e) {
            throw mistake(file, "It cannot be read (" + e + "). Give --config a readable file.");
        }
    }

    static CommandFailure mistake(Path file, String message) {
        return CommandFailure.configuration(file + ": " + message);
    }

    private void parse(String text) throws IOException {
        List<String> lines =
                text.lines().map(CharMatcher.whitespace()::trimFrom).toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (!COMMENT.matcher(line).matches()
                    && MEANT_BACKSLASH.matcher(line).replaceAll("").contains("\\")) {
                throw mistake(file, "Line " + (i + 1) + " has a backslash, which would be dropped. Write / or \\\\.");
            }
        }
        new Properties() {
            // Properties itself lets the last of two values win, without a word.
            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                return add((String) key, CharMatcher.whitespace().trimFrom((String) value));
            }
        }.load(new StringReader(String.join("\n", lines)));
    }

    private @Nullable String add(String key, String value) {
        if (!value.isEmpty() && QUOTE.matches(value.charAt(0))) {
            throw mistake(file, "The quotes around the value of '" + key + "' would be part of it. Remove them.");
        }
        if (TRAILING_COMMENT.matcher(value).find()) {
            throw mistake(file, "The comment after '" + key + "' would be part of its value. Give it its own line.");
        }
        String earlier = values.put(key, value);
        if (earlier != null && !earlier.equals(value)) {
            throw mistake(file, "'%s' is set twice, to '%s' and to '%s'. Keep one.".formatted(key, earlier, value));
        }
        return earlier;
    }
}
