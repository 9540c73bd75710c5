package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code mvn package} gives, unpacked outside the checkout. */
@Tag("packages")
class DistributionIT {
    private static final String VERSION = System.getProperty("quorate.version");

    @TempDir
    static Path directory;

    private static Path home;
    private static String link;

    @BeforeAll
    static void unpack() throws IOException {
        Path parent = Files.createDirectory(directory.resolve("a path with spaces"));
        run("tar", "-xzf", "../cli/target/quorate-" + VERSION + ".tar.gz", "-C", parent.toString())
                .succeeds();
        home = parent.resolve("quorate-" + VERSION);
        link = Files.createSymbolicLink(directory.resolve("quorate"), directory.relativize(home.resolve("bin/quorate")))
                .toString();
    }

    @Test
    void devRunsThroughASymbolicLink() {
        int port = Ports.range(203);
        try (var dev = run(link, "dev", "--controllers=1", "--brokers=1", "--port=" + port)) {
            eventually(() -> assertThat(dev.stdout()).as(dev.stderr()).contains("ready"));
            assertThat(dev.children())
                    .hasSize(2)
                    .allMatch(node -> node.info().commandLine().orElseThrow().contains("a path with spaces"));
            run(link, "topic", "create", "orders", "--wait", "--quorum=127.0.0.1:" + port)
                    .succeeds();
            dev.signal("TERM");
            dev.succeeds();
        }
    }

    @Test
    void itHoldsWhatAnOperatorNeedsAndNothingMadeForTheBuildersJvm() {
        assertThat(List.of("LICENSE", "README.md", "docs/install.md", "deploy/Dockerfile", "proto/quorate/v1"))
                .allSatisfy(name -> assertThat(home.resolve(name)).exists());
        assertThat(home.resolve("deploy/kubernetes.yaml")).content().contains("image: quorate:" + VERSION + "\n");
        assertThat(home.resolve("classes.jsa")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"top, topic", "topic cr, create", "topic create --part, --partitions"})
    void bashCompletes(String typed, String completed) {
        String script = """
                source "$1"
                COMP_LINE="quorate $2"
                COMP_WORDS=($COMP_LINE)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_quorate
                echo "${COMPREPLY[@]}"
                """;
        String file = home.resolve("completion/quorate.bash").toString();
        assertThat(run("bash", "-c", script, "bash", file, typed).succeeds().stdout())
                .isEqualToIgnoringWhitespace(completed);
    }

    @ParameterizedTest
    @CsvSource({
        "broker, broker/QuorateBroker",
        "client, client/QuorateClient",
        "metadata, metadata/MetadataImage",
        "transport, transport/Address",
        "proto, proto/api/CreateTopic"
    })
    void aLibraryHasSourcesAndJavadoc(String module, String type) throws IOException {
        String jar = "../%s/target/quorate-%s-%s".formatted(module, module, VERSION);
        try (var sources = new ZipFile(jar + "-sources.jar");
                var javadoc = new ZipFile(jar + "-javadoc.jar")) {
            assertThat(sources.getEntry("io/quorate/" + type + ".java")).isNotNull();
            assertThat(javadoc.getEntry("io/quorate/" + type + ".html")).isNotNull();
        }
    }

    private static Command run(String program, String... arguments) {
        return new Command(directory, program, List.of(arguments));
    }
}
