package io.quorate.transport.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.proto.api.Principal.Role;
import io.quorate.transport.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Certificates from an operator's own CA. */
@EnabledIf("hasOpenssl3")
class OpensslTest {
    private static final String EC_KEY = "ecparam -name prime256v1 -genkey -noout";

    @TempDir
    Path dir;

    static boolean hasOpenssl3() throws IOException {
        Process version = new ProcessBuilder("sh", "-c", "openssl version").start();
        return new String(version.getInputStream().readAllBytes(), UTF_8).startsWith("OpenSSL 3");
    }

    @BeforeEach
    void makeCa() throws Exception {
        sh("openssl " + EC_KEY + " > ca.key && openssl req -x509 -key ca.key -subj /CN=Root -days 10 -out ca.crt");
    }

    @ParameterizedTest
    @CsvSource({
        "genrsa -traditional 2048, BEGIN RSA PRIVATE KEY",
        "genrsa 2048, BEGIN PRIVATE KEY",
        "ecparam -name prime256v1 -genkey, BEGIN EC PARAMETERS",
        "ecparam -name secp384r1 -genkey -noout, BEGIN EC PRIVATE KEY",
        "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256, BEGIN PRIVATE KEY",
        "genpkey -algorithm ed25519, BEGIN PRIVATE KEY"
    })
    void eachFormOfKeyCarriesAHandshake(String keyCommand, String header) throws Exception {
        issue(keyCommand, "/O=Shop/OU=controller/CN=c1", "ca", "");
        assertThat(Files.readString(dir.resolve("tls.key"))).startsWith("-----" + header);
        Tls tls = Tls.fromDirectory(dir);
        assertThat(Handshakes.between(tls.sslContextFor(Role.CONTROLLER), tls.sslContext())
                        .getName())
                .isEqualTo("User:c1");
    }

    @ParameterizedTest
    @CsvSource({
        "/CN=alice, User:alice, USER",
        "/OU=Admin/CN=alice, User:alice, USER",
        "/OU=unchecked/CN=alice, User:alice, USER",
        "/OU=Platform/OU=admin/CN=Zoë Smith, User:Zoë Smith, ADMIN",
        "/OU=broker+CN=b1, User:b1, BROKER",
        "'/CN=alice,OU=admin', 'User:alice,OU=admin', USER"
    })
    void theSubjectGivesThePrincipalAndRole(String subject, String name, Role role) throws Exception {
        issue(EC_KEY, subject, "ca", "");
        assertThat(Tls.fromDirectory(dir).principal())
                .extracting(principal -> principal.getName(), principal -> principal.getRole())
                .containsExactly(name, role);
    }

    @ParameterizedTest
    @CsvSource({
        "/OU=admin, '', has no CN",
        "/CN=alice/CN=root, '', has several CNs",
        "/CN=*, '', is *",
        "/OU=user/OU=admin/CN=alice, '', several roles",
        "/CN=alice, extendedKeyUsage=serverAuth, unfit for a TLS client",
        "/OU=broker/CN=b1, extendedKeyUsage=clientAuth, unfit for a TLS server"
    })
    void anUnclearOrUnfitCertificateIsRefused(String subject, String extension, String words) throws Exception {
        issue(EC_KEY, subject, "ca", extension);
        assertRefused(words);
    }

    @ParameterizedTest
    @CsvSource({"pkcs8 -topk8", "ec -aes128"})
    void anEncryptedKeyIsCalledSo(String command) throws Exception {
        issue(EC_KEY, "/CN=alice", "ca", "");
        sh("openssl " + command + " -in tls.key -passout pass:abcd -out locked && mv locked tls.key");
        assertRefused("tls.key is encrypted");
    }

    @Test
    void aChainThroughAnIntermediateIsTrustedUntilItsFirstCaExpires() throws Exception {
        issue(EC_KEY, "/CN=Middle", "ca", "basicConstraints=critical,CA:true");
        sh("mv tls.key middle.key && mv tls.crt middle.crt");
        issue(EC_KEY, "/OU=broker/CN=b1", "middle", "");
        assertRefused("Add its issuer 'CN=Middle'");
        sh("cat middle.crt >> tls.crt");
        Tls tls = Tls.fromDirectory(dir);
        assertThat(Handshakes.between(tls.sslContext(), tls.sslContext()).getRole())
                .isEqualTo(Role.BROKER);

        assertThat(tls.expiresAt()).isBefore(Instant.now().plus(Duration.ofDays(11)));
        assertThatThrownBy(() -> new Tls(dir, () -> tls.expiresAt().plusSeconds(1)))
                .hasMessageContaining("comes from the CA 'CN=Root', which expired at " + tls.expiresAt());
    }

    @Test
    void aUsersCertificateCannotSignAnAdmin() throws Exception {
        issue(EC_KEY, "/CN=alice", "ca", "");
        sh("mv tls.key alice.key && mv tls.crt alice.crt");
        issue(EC_KEY, "/OU=admin/CN=root", "alice", "");
        sh("cat alice.crt >> tls.crt");
        assertRefused("is not signed by a CA");
    }

    @Test
    void anOperatorsCaCanIssueHereAndOpensslAcceptsWhatIsIssued() throws Exception {
        CertificateAuthority.openOrCreate(dir).issue(CertificateRequest.of("b1", Role.BROKER), dir.resolve("b1"));
        sh("openssl verify -CAfile b1/ca.crt b1/tls.crt");
        CertificateAuthority.openOrCreate(dir.resolve("new"))
                .issue(CertificateRequest.of("b2", Role.BROKER), dir.resolve("b2"));
        sh("openssl verify -x509_strict -purpose sslserver -verify_ip ::1 -CAfile b2/ca.crt b2/tls.crt");
        sh("openssl pkey -check -noout -in b2/tls.key");
    }

    private void assertRefused(String words) {
        assertThatThrownBy(() -> Tls.fromDirectory(dir))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(words);
    }

    private void issue(String keyCommand, String subject, String issuer, String extension) throws Exception {
        Files.writeString(dir.resolve("subject"), subject);
        Files.writeString(dir.resolve("extensions"), "subjectAltName=IP:127.0.0.1\n" + extension);
        sh("openssl " + keyCommand + " > tls.key && openssl req -new -utf8 -key tls.key -subj \"$(cat subject)\""
                + " | openssl x509 -req -CA %s.crt -CAkey %<s.key -days 100 -extfile extensions -out tls.crt"
                        .formatted(issuer));
    }

    private void sh(String script) throws Exception {
        Process process = new ProcessBuilder("sh", "-c", script)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
