package io.quorate.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

class ConfigFileTest {
    @TempDir
    Path directory;

    @Command(preprocessor = ConfigFile.class)
    static final class Node {
        @Option(names = "--id", required = true)
        int id;

        @Option(names = "--data-dir")
        String dataDir;

        @Option(names = "--quorum")
        AddressList quorum;

        @Option(names = "--insecure")
        boolean insecure;

        @Option(names = "--config")
        Path config;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id=1\ndata-dir=/var/données\nquorum=a:1,b:2\n",
                "id=1\r\ndata-dir=/var/données\r\nquorum=a:1,b:2",
                "\uFEFFid=1\ndata-dir=/var/données\nquorum=a:1,b:2\n",
                "  id = 1 \n\ndata-dir: /var/données\t\u00a0\n# C:\\notes\nquorum=a:1, b:2\ninsecure=FALSE\n",
                "id=1\nid=1\ndata-dir=/var/données\nquorum=a:1,\\ \n    b:2\n",
                "id=1\ndata-dir=/var/donn\\u00e9es\nquorum=a\\:1,b\\:2\n"
            })
    void filesThatMeanTheSameGiveTheSame(String text) throws IOException {
        Node node = parse(text);
        assertThat(node.id).isEqualTo(1);
        assertThat(node.dataDir).isEqualTo("/var/données");
        assertThat(node.quorum).hasToString("a:1,b:2");
        assertThat(node.insecure).isFalse();
    }

    @Test
    void flagsWin() throws IOException {
        Node node = parse("id=1\ninsecure=true\ndata-dir=a\n", "--id", "2", "--insecure=false");
        assertThat(node.id).isEqualTo(2);
        assertThat(node.insecure).isFalse();
        assertThat(node.dataDir).isEqualTo("a");
        assertThat(parse("id=1\ninsecure=true\n").insecure).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            datadir=/a          | Unknown key 'datadir'. Did you mean 'data-dir'?
            --data-dir=/a       | Did you mean 'data-dir'?
            config=other        | Unknown key 'config'
            id=2                | 'id' is set twice, to '1' and to '2'
            data-dir="/a b"     | The quotes around the value of 'data-dir'
            data-dir=C:\\new    | Line 2 has a backslash
            data-dir=C:\\users  | Line 2 has a backslash
            data-dir=/a\\       | Line 2 has a backslash
            data-dir=/a # mine  | The comment after 'data-dir'
            data-dir=           | 'data-dir' has no value
            insecure=maybe      | Invalid value for 'insecure': 'maybe' is neither true nor false
            """)
    void aMistakeIsNamedTogetherWithTheFile(String line, String words) {
        assertThatThrownBy(() -> parse("id=1\n" + line + "\n")).hasMessageContainingAll(file().toString(), words);
    }

    @Test
    void anotherEncodingIsNotGuessedAt() throws IOException {
        Files.writeString(file(), "id=1\n", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> PropertiesFile.read(file())).hasMessageContaining("Save it as UTF-8");
    }

    private Path file() {
        return directory.resolve("node.properties");
    }

    private Node parse(String text, String... flags) throws IOException {
        Files.writeString(file(), text);
        var command = new CommandLine(new Node());
        Converters.registerWith(command);
        command.parseArgs(Stream.concat(Stream.of("--config", file().toString()), Stream.of(flags))
                .toArray(String[]::new));
        return command.getCommand();
    }
}
