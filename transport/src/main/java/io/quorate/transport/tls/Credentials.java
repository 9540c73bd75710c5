package io.quorate.transport.tls;

import io.quorate.proto.api.Principal;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;

/**
 * One version of a TLS directory, whose three files have been found to fit together.
 *
 * @param firstToExpire the certificate itself, or one of the CAs above it
 */
record Credentials(
        Source source,
        List<X509Certificate> chain,
        PrivateKey key,
        Authorities authorities,
        Principal principal,
        X509Certificate firstToExpire) {

    /** The files, before they are understood. */
    record Source(Pem certificate, Pem key, Pem authorities) {
        /** Reads until it gets the same twice, so that a swap of the directory cannot fall between two files. */
        static Source read(Path directory) {
            Source earlier;
            Source later = readOnce(directory);
            do {
                earlier = later;
                later = readOnce(directory);
            } while (!later.equals(earlier));
            return later;
        }

        private static Source readOnce(Path directory) {
            return new Source(
                    Pem.read(directory.resolve(Tls.CERTIFICATE_FILE)),
                    Pem.read(directory.resolve(Tls.KEY_FILE)),
                    Pem.read(directory.resolve(Tls.AUTHORITIES_FILE)));
        }
    }

    static Credentials of(Source source, Instant now) {
        List<X509Certificate> chain = source.certificate().certificates();
        PrivateKey key = source.key()
                .keyOf(chain.get(0))
                .orElseThrow(() -> source.key()
                        .problem("does not match the first certificate in %s. Use the key that it was issued for."
                                .formatted(source.certificate().file())));
        var authorities = new Authorities(source.authorities());
        try {
            X509Certificate firstToExpire = authorities.verify(chain, now);
            Principal principal = Subjects.principalOf(chain.get(0));
            authorities.verifyUse(chain, false);
            if (Subjects.serves(principal.getRole())) {
                authorities.verifyUse(chain, true);
            }
            return new Credentials(source, chain, key, authorities, principal, firstToExpire);
        } catch (Distrust distrust) {
            throw source.certificate().problem(distrust.getMessage());
        }
    }

    void requireRole(Principal.Role role) {
        try {
            Subjects.requireRole(chain.get(0), role);
        } catch (Distrust distrust) {
            throw source.certificate().problem(distrust.getMessage());
        }
    }

    Instant expiresAt() {
        return firstToExpire.getNotAfter().toInstant();
    }

    @Override
    public String toString() {
        return source.certificate().toString();
    }
}
