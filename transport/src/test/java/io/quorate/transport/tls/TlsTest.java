package io.quorate.transport.tls;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.proto.api.Principal.Role;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.LogLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
    private static final List<String> FILES = List.of("tls.crt", "tls.key", "ca.crt");

    @RegisterExtension
    final LogLines log = new LogLines();

    @TempDir
    Path root;

    private Path own;
    private Instant now = Instant.now();

    @BeforeEach
    void issueOwn() throws IOException {
        own = issue("ca", "own", Role.CONTROLLER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tls.crt", "tls.key", "ca.crt"})
    void aFileThatIsMissingEmptyCutShortOrHugeIsNamed(String name) throws IOException {
        Path file = own.resolve(name);
        String text = Files.readString(file);
        Files.writeString(file, text.substring(0, text.length() / 2));
        assertRefused(file + " is cut short");
        Files.writeString(file, "");
        assertRefused(file + " holds no ");
        Files.write(file, new byte[2 << 20]);
        assertRefused(file + " is not a file of at most");
        Files.delete(file);
        assertRefused(file + " is missing");
    }

    @Test
    void filesThatDoNotFitTogetherAreNamed() throws IOException {
        Path other = issue("other-ca", "other", Role.CONTROLLER);
        Files.copy(other.resolve("ca.crt"), own.resolve("ca.crt"), REPLACE_EXISTING);
        assertRefused("tls.crt is not signed by a CA in " + own.resolve("ca.crt"));
        Files.copy(other.resolve("tls.key"), own.resolve("tls.key"), REPLACE_EXISTING);
        assertRefused("tls.key does not match");
    }

    @Test
    void aCertificateOutsideItsDatesIsRefusedWithTheDate() {
        Instant end = load().expiresAt();
        now = now.minus(Duration.ofDays(1));
        assertRefused("tls.crt is not valid until 20");
        now = end.plusSeconds(1);
        assertRefused("tls.crt expired at " + end);
    }

    @Test
    void filesAsAnEditorSavesThemAreReadAlike() throws IOException {
        for (String name : FILES) {
            Path file = own.resolve(name);
            Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n") + "\r\n\r\n");
        }
        assertThat(load().principal().getName()).isEqualTo("User:own");
        assertThat(Security.getProvider("BC")).isNull();
    }

    @Test
    void aContextFollowsASwappedSymlink() throws IOException {
        SSLContext server = load().sslContext();
        Path mount = Files.createDirectory(root.resolve("mount"));
        Files.createSymbolicLink(mount.resolve("..data"), issue("ca", "first", Role.USER));
        for (String name : FILES) {
            Files.createSymbolicLink(mount.resolve(name), Path.of("..data", name));
        }
        SSLContext client = new Tls(mount, () -> now).sslContext();
        assertThat(Handshakes.between(client, server).getName()).isEqualTo("User:first");

        Files.createSymbolicLink(mount.resolve("..data_tmp"), issue("ca", "second", Role.USER));
        Files.move(mount.resolve("..data_tmp"), mount.resolve("..data"), ATOMIC_MOVE);
        now = now.plus(Tls.CHECK_EVERY);
        assertThat(Handshakes.between(client, server).getName()).isEqualTo("User:second");
    }

    @Test
    void aHalfWrittenSetKeepsTheLastGoodOneAndIsLoggedOnce() throws IOException {
        Tls tls = load();
        Path next = issue("ca", "next", Role.CONTROLLER);
        Files.copy(next.resolve("tls.key"), own.resolve("tls.key"), REPLACE_EXISTING);
        for (int i = 0; i < 5; i++) {
            now = now.plus(Tls.CHECK_EVERY);
            assertThat(tls.principal().getName()).isEqualTo("User:own");
        }
        assertThat(log.all()).singleElement().asString().contains("Keeping", "tls.key does not match");
        Files.copy(next.resolve("tls.crt"), own.resolve("tls.crt"), REPLACE_EXISTING);
        now = now.plus(Tls.CHECK_EVERY);
        assertThat(tls.principal().getName()).isEqualTo("User:next");
    }

    @Test
    void aNodeDoesNotReloadIntoAnotherRole() throws IOException {
        Tls tls = load();
        issue("ca", "own", Role.BROKER);
        now = now.plus(Tls.CHECK_EVERY);
        assertThat(tls.principal().getRole()).isEqualTo(Role.CONTROLLER);
        assertThat(log.all()).singleElement().asString().contains("OU=controller");
    }

    @Test
    void theLogWarnsDailyAsExpiryNearsAndOnceItHasCome() {
        Tls tls = load();
        Instant end = tls.expiresAt();
        for (int hoursLeft : List.of(31 * 24, 29 * 24, 29 * 24 - 1, 1, -1, -2)) {
            now = end.minus(Duration.ofHours(hoursLeft));
            tls.refresh();
        }
        assertThat(log.all())
                .extracting(line -> line.replaceFirst(".*tls.crt (\\w+) at " + end + ".*", "$1"))
                .containsExactly("expires", "expires", "expired");
    }

    private Tls load() {
        return new Tls(own, () -> now);
    }

    private void assertRefused(String words) {
        assertThatThrownBy(this::load)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(words);
    }

    private Path issue(String authority, String name, Role role) throws IOException {
        CertificateAuthority.openOrCreate(root.resolve(authority))
                .issue(CertificateRequest.of(name, role), root.resolve(name));
        return root.resolve(name);
    }
}
