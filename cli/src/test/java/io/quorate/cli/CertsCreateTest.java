package io.quorate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.Principal.Role;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertsCreateTest {
    @TempDir
    Path root;

    private Path dir;

    @BeforeEach
    void chooseDir() {
        dir = root.resolve("certs");
    }

    @Test
    void makesOneCaAndPrivateDirectoriesThatLoad() throws IOException {
        assertThat(create("--name c1 --role controller").out()).contains("new CA", "localhost 127.0.0.1");
        assertThat(create("--name alice").out())
                .contains("User:alice, role user")
                .doesNotContain("new CA");
        assertThat(Tls.fromDirectory(dir.resolve("c1")).principal().getRole()).isEqualTo(Role.CONTROLLER);
        assertThat(dir.resolve("alice/ca.crt")).hasSameTextualContentAs(dir.resolve("c1/ca.crt"));
        try (Stream<Path> made = Files.walk(dir)) {
            for (Path path : made.filter(path -> !path.endsWith(".lock")).toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .as("%s", path)
                        .endsWith("------");
            }
        }
    }

    @Test
    void replacesNothingUnlessToldToRenewWhichKeepsRoleAndHosts() throws IOException {
        create("--name b1 --role broker --host b1.example --host *.b1.example --host 2001:db8::1 --valid-for 1h");
        Path key = dir.resolve("b1/tls.key");
        String first = Files.readString(key);
        Invocation again = create("--name b1");
        assertThat(again.status()).isEqualTo(1);
        assertThat(again.err()).contains("CERTIFICATE_EXISTS", "--renew");
        assertThat(key).hasContent(first);

        assertThat(create("--name b1 --renew --json").out())
                .contains("\"broker\"", "\"b1.example\"", "\"*.b1.example\"", "2001:db8:");
        assertThat(Files.readString(key)).isNotEqualTo(first);
        assertThat(Tls.fromDirectory(dir.resolve("b1")).expiresAt())
                .isAfter(Instant.now().plus(Duration.ofDays(364)));
    }

    @Test
    void neverMakesACaInPlaceOfOneThatHasLostItsKey() throws IOException {
        create("--name alice");
        Files.delete(dir.resolve("ca.key"));
        create("--name bob").isUsageError("ca.key is missing");
        create("--name alice --renew").isUsageError("no ca.key");
        assertThat(dir.resolve("ca.crt")).hasSameTextualContentAs(dir.resolve("alice/ca.crt"));
    }

    @Test
    void doesNotFollowALinkOutOfTheDirectory() throws IOException {
        create("--name alice");
        Path elsewhere = Files.createDirectory(root.resolve("elsewhere"));
        Files.createSymbolicLink(dir.resolve("bob"), elsewhere);
        create("--name bob").isUsageError("is a link");
        assertThat(elsewhere).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({
        "--name ../up, cannot be a name",
        "--name .., cannot be a name",
        "--name a/b, cannot be a name",
        "--name *, cannot be a name",
        "--name ca.key, the CA's own files",
        "--name a --role controler, Did you mean 'controller'",
        "--name a --host example.com, Only a controller or broker",
        "--name a --role broker --host b1:9290, neither a host name",
        "--name a --role broker --host 0.0.0.0, Nobody can dial",
        "--name a --valid-for 0, at least 1s"
    })
    void aMistakeWritesNothing(String words, String error) {
        create(words).isUsageError(error);
        assertThat(root).isEmptyDirectory();
    }

    private Invocation create(String words) {
        return Invocation.of("certs create --dir " + dir + " " + words);
    }
}
