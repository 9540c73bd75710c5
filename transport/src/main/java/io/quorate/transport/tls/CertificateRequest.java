package io.quorate.transport.tls;

import static com.google.common.base.Preconditions.checkArgument;

import io.quorate.proto.api.Principal.Role;
import io.quorate.transport.Address;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.Endpoint;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a certificate is to say.
 *
 * @param name the principal without its {@code User:}, and so fit to be a file's name
 * @param hosts the names and IP addresses by which a controller or broker is dialled; a name may start with {@code *.}
 */
public record CertificateRequest(String name, Role role, List<String> hosts, Instant expiresAt) {
    public static final Duration DEFAULT_LIFE = Duration.ofDays(365);

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}");
    private static final List<String> THIS_MACHINE = List.of("localhost", "127.0.0.1", "::1");

    public CertificateRequest {
        checkArgument(
                NAME.matcher(name).matches(),
                "'%s' cannot be a name. Use up to 64 letters, digits and . _ @ -, and start with a letter or digit.",
                name);
        checkArgument(Endpoint.EVERY_ROLE.contains(role), "The role must be controller, broker, admin or user.");
        checkArgument(
                hosts.isEmpty() || Subjects.serves(role),
                "Only a controller or broker has hosts. Give its --role, or leave out --host.");
        for (String host : hosts) {
            checkArgument(
                    !new Address(host.replaceFirst("^\\*\\.(?=.*[A-Za-z])", ""), 1).isWildcard(),
                    "Nobody can dial %s. Give the name or address that clients use.",
                    host);
        }
        hosts = hosts.stream().distinct().toList();
    }

    /** For a year and, if it is a controller's or broker's, for this machine's loopback. */
    public static CertificateRequest of(String name, Role role) {
        return new CertificateRequest(
                name,
                role,
                Subjects.serves(role) ? THIS_MACHINE : List.of(),
                Instant.now().plus(DEFAULT_LIFE));
    }

    /**
     * The same with the role and hosts of the certificate in that directory, which may have expired.
     *
     * @throws ConfigurationException if that cannot be read
     */
    public static CertificateRequest like(String name, Path directory) {
        Pem file = Pem.read(directory.resolve(Tls.CERTIFICATE_FILE));
        X509Certificate old = file.certificates().get(0);
        try {
            return of(name, Subjects.principalOf(old).getRole()).withHosts(Subjects.hostsOf(old));
        } catch (CertificateException e) {
            throw file.problem(String.valueOf(e.getMessage()));
        }
    }

    public CertificateRequest withHosts(List<String> hosts) {
        return new CertificateRequest(name, role, hosts, expiresAt);
    }

    public CertificateRequest until(Instant expiresAt) {
        return new CertificateRequest(name, role, hosts, expiresAt);
    }
}
