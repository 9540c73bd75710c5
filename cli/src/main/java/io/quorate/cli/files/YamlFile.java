package io.quorate.cli.files;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.Converters;
import io.quorate.cli.options.Suggestions;
import io.quorate.metadata.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import picocli.CommandLine.TypeConversionException;

/** Reads YAML as a tree of text, so that quotes make no difference and each mistake has its line. */
final class YamlFile {
    private static final int MAX_CHARS = 64 << 20;
    private static final int MAX_DEPTH = 20;
    private static final LoadSettings SETTINGS = LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setCodePointLimit(MAX_CHARS)
            .setMaxAliasesForCollections(1_000_000)
            .build();

    private final Path file;

    YamlFile(Path file) {
        this.file = file;
    }

    Node read() {
        try (InputStream bytes = Files.newInputStream(file)) {
            return new Composer(SETTINGS, new ShallowParser(new StreamReader(SETTINGS, new YamlUnicodeReader(bytes))))
                    .getSingleNode()
                    .orElseThrow(() -> mistake("It is empty. For no topics, write 'topics: []'."));
        } catch (MarkedYamlEngineException e) {
            throw mistake(
                    lineOf(e.getProblemMark()),
                    "This is not YAML: " + Objects.requireNonNullElse(e.getContext(), "") + " " + e.getProblem() + ".");
        } catch (NoSuchFileException e) {
            throw mistake("There is no such file. Correct --file.");
        } catch (IOException | YamlEngineException e) {
            throw mistake(
                    e.getCause() instanceof CharacterCodingException
                            ? "It is not UTF-8 text. Save it as UTF-8."
                            : "It cannot be read: " + e.getMessage());
        }
    }

    /** The library recurses for each level. */
    private final class ShallowParser extends ParserImpl {
        private int depth;

        ShallowParser(StreamReader reader) {
            super(SETTINGS, reader);
        }

        @Override
        public Event next() {
            Event event = super.next();
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            if (depth > MAX_DEPTH) {
                throw mistake(lineOf(event.getStartMark()), "It is nested more than " + MAX_DEPTH + " deep.");
            }
            return event;
        }
    }

    static boolean isAbsent(Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    /** In the file's order. With no known keys, any is taken. */
    Map<String, Node> mapping(Node node, String what, List<String> known) {
        if (!(node instanceof MappingNode mapping)) {
            throw mistake(lineOf(node), what + " must be lines of 'key: value'.");
        }
        Map<String, Node> values = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            String key = text(entry.getKeyNode(), "A key");
            int line = lineOf(entry.getKeyNode());
            if (!known.isEmpty() && !known.contains(key)) {
                throw mistake(line, Suggestions.unknown("key", key, known));
            }
            if (values.put(key, entry.getValueNode()) != null) {
                throw mistake(line, Refusal.quote(key) + " is given twice. Keep one.");
            }
        }
        return values;
    }

    List<Node> list(Node node, String what) {
        if (!(node instanceof SequenceNode list)) {
            throw mistake(lineOf(node), what + " must be a list, with '- ' before each item.");
        }
        return list.getValue();
    }

    String text(Node node, String what) {
        if (!(node instanceof ScalarNode scalar) || isAbsent(node)) {
            throw mistake(lineOf(node), what + " needs one value. Quote it if it is empty, or is the word null.");
        }
        return scalar.getValue();
    }

    <T> T value(Class<T> type, Node node, String what) {
        try {
            return Converters.convert(type, text(node, what));
        } catch (TypeConversionException e) {
            throw mistake(lineOf(node), what + ": " + e.getMessage());
        }
    }

    static int lineOf(Node node) {
        return lineOf(node.getStartMark());
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }

    String place(int line) {
        return file + ", line " + line + ": ";
    }

    CommandFailure mistake(int line, String message) {
        return CommandFailure.configuration(place(line) + message);
    }

    private CommandFailure mistake(String message) {
        return CommandFailure.configuration(file + ": " + message);
    }
}
