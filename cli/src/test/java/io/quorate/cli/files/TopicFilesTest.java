package io.quorate.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.proto.cli.TopicSpec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicFilesTest {
    private static final String CLEAN = """
        topics:
          - name: orders
            partitions: 12
            replicationFactor: 3
            configs:
              cleanup.policy: compact,delete
              retention.ms: 86400000
        """;

    @TempDir
    Path directory;

    private List<TopicSpec> read(byte[] content) throws IOException {
        return TopicFiles.read(Files.write(directory.resolve("topics.yaml"), content)).stream()
                .map(WantedTopic::spec)
                .toList();
    }

    private List<TopicSpec> read(String text) throws IOException {
        return read(text.getBytes(UTF_8));
    }

    @Test
    void filesAsPeopleSaveThemReadAlike() throws IOException {
        List<TopicSpec> clean = read(CLEAN);
        assertThat(clean.getFirst().getConfigsMap()).containsEntry("retention.ms", "86400000");
        for (String variant : List.of(
                CLEAN.replace("\n", "\r\n"),
                "\uFEFF" + CLEAN,
                "---\n# Ours\n" + CLEAN.replace("\n", "  # note\n\n"),
                CLEAN.strip(),
                CLEAN.replaceAll("(\\d+)", "\"$1\""),
                CLEAN.replace("compact,delete", "[compact, delete]"),
                CLEAN.replace("retention.ms: 86400000", "<<: {retention.ms: 86400000}"))) {
            assertThat(read(variant)).as(variant).isEqualTo(clean);
        }
        assertThat(read(("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE))).isEqualTo(clean);
    }

    @Test
    void whatIsWrittenReadsBackWhateverItLooksLike() throws IOException {
        var topic = TopicSpec.newBuilder().setName("007").setPartitions(1).setProtected(true);
        for (String value : List.of(
                "",
                "null",
                "~",
                "no",
                "1e3",
                "0x1F",
                " a: b # c",
                "two\nlines\n",
                "\u001b[0m",
                "é😀",
                "*",
                "${HOME}",
                "<<")) {
            topic.putConfigs("app." + topic.getConfigsCount(), value);
        }
        assertThat(read(TopicFiles.write(List.of(topic.build())))).containsExactly(topic.build());
        assertThat(read(TopicFiles.write(List.of()))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        partitions: 12    | partitions: many   | line 3: partitions: 'many' is not a whole number
        partitions: 12    | partitions:        | line 3: partitions needs one value
        partitions: 12    | partition: 12      | line 3: Unknown key 'partition'
        partitions: 12    | name: again        | line 3: 'name' is given twice
        partitions: 12    | partitions: 12: 1  | line 3: This is not YAML
        name: orders      | protected: true    | line 2: The topic has no name
        topics:           | topic:             | line 1: Unknown key 'topic'
        86400000          | {a: b}             | line 7: 'retention.ms' needs one value
        """)
    void aMistakeIsReportedWithItsLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(CLEAN.replace(right, wrong))).hasMessageContaining("topics.yaml, " + message);
    }

    @Test
    void soAreRepeatsAndFilesThatAreEmptyTooDeepOrNotText() {
        assertThatThrownBy(() -> read(CLEAN + "  - name: orders"))
                .hasMessageContaining("line 8: Line 2 has topic 'orders'");
        assertThatThrownBy(() -> read("# nothing")).hasMessageContaining("It is empty");
        assertThatThrownBy(() -> read("[".repeat(100_000))).hasMessageContaining("nested more than");
        assertThatThrownBy(() -> read(("# é\n" + CLEAN).getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("not UTF-8");
    }
}
