package io.quorate.jepsen.real;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher with the archive that the build made by {@code quorate archive-classes}, and with spoilt ones. */
class ClassArchiveIT {
    private static final Path BUILT =
            Path.of(Command.LAUNCHER).normalize().getParent().getParent();
    private static final String FROM_THE_ARCHIVE = "io.quorate.cli.Main source: shared objects file";
    private static final String FROM_ITS_JAR = "io.quorate.cli.Main source: file:";

    @TempDir
    Path home;

    private byte[] archive;

    @BeforeEach
    void shareTheBuildsJars() throws IOException {
        Files.createDirectory(home.resolve("bin"));
        Files.copy(BUILT.resolve("bin/quorate"), home.resolve("bin/quorate"), COPY_ATTRIBUTES);
        Files.createSymbolicLink(home.resolve("lib"), BUILT.resolve("lib"));
        archive = Files.readAllBytes(BUILT.resolve("classes.jsa"));
    }

    @Test
    void aSoundArchiveIsUsed() throws IOException {
        assertThat(classesLoadedWith(archive)).contains(FROM_THE_ARCHIVE);
    }

    @Test
    void aTruncatedOneIsIgnored() throws IOException {
        assertThat(classesLoadedWith(Arrays.copyOf(archive, archive.length / 2)))
                .contains(FROM_ITS_JAR);
    }

    @Test
    void oneWithAFlippedBitIsIgnored() throws IOException {
        archive[archive.length / 4] ^= 1;
        assertThat(classesLoadedWith(archive)).contains(FROM_ITS_JAR);
    }

    @Test
    void oneForOtherJarsIsIgnored() throws IOException {
        Files.delete(home.resolve("lib"));
        Path lib = Files.createDirectory(home.resolve("lib"));
        try (var jars = Files.newDirectoryStream(BUILT.resolve("lib"), "[!r]*.jar")) { // All but RocksDB's.
            for (Path jar : jars) {
                Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
            }
        }
        assertThat(classesLoadedWith(archive)).contains(FROM_ITS_JAR);
    }

    /** Also checks that the JVM adds nothing to the command's output. */
    private String classesLoadedWith(byte[] content) throws IOException {
        Files.write(home.resolve("classes.jsa"), content);
        Path log = home.resolve("classes.log");
        Command version = new Command(
                        home,
                        "env",
                        List.of("QUORATE_JAVA_OPTS=-Xlog:class+load:file=" + log, home + "/bin/quorate", "--version"))
                .succeeds();
        assertThat(version.stdout()).isEqualTo("quorate " + System.getProperty("quorate.version") + "\n");
        assertThat(version.stderr()).isEmpty();
        return Files.readString(log);
    }
}
