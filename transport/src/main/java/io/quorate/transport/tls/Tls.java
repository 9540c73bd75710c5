package io.quorate.transport.tls;

import io.quorate.proto.api.Principal;
import io.quorate.transport.ConfigurationException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * A certificate, its key and the authorities to trust, as a directory holds them now. While the files are half written or
 * unfit, the last good ones stay in use. It is safe to share between threads, and has nothing to close.
 */
public final class Tls {
    public static final String CERTIFICATE_FILE = "tls.crt";
    public static final String KEY_FILE = "tls.key";
    public static final String AUTHORITIES_FILE = "ca.crt";

    /** The files are read again on use, at most this often. */
    public static final Duration CHECK_EVERY = Duration.ofSeconds(1);

    private static final String VERDICT = Tls.class.getName();

    private record Verdict(Authorities trustedBy, Instant until) {}

    private final Reloader files;
    private final InstantSource clock;

    Tls(Path directory, InstantSource clock) {
        this.files = new Reloader(directory, clock.instant());
        this.clock = clock;
    }

    /**
     * Reads {@code tls.crt}, {@code tls.key} and {@code ca.crt}.
     *
     * @throws ConfigurationException with the file and what is wrong with it
     */
    public static Tls fromDirectory(Path directory) {
        return new Tls(directory, InstantSource.system());
    }

    /** Who is at the other end. One that showed no certificate has no role, and so may do nothing. */
    public static Principal principalOf(SSLSession session, String hostIp) {
        try {
            return Subjects.principalOf(chainOf(session).get(0)).toBuilder()
                    .setHost(hostIp)
                    .build();
        } catch (SSLPeerUnverifiedException | Distrust nobody) {
            return Principal.newBuilder().setHost(hostIp).build();
        }
    }

    /** Whom this certificate names. */
    public Principal principal() {
        return current().principal();
    }

    /** When the certificate expires, or a CA above it if that is sooner. */
    public Instant expiresAt() {
        return current().expiresAt();
    }

    /** Looks at the files and the date if it is time to, as every other method does. For a user that may lie idle. */
    public void refresh() {
        current();
    }

    /**
     * Checks this certificate's own role.
     *
     * @throws ConfigurationException if it has another
     */
    public void requireRole(Principal.Role role) {
        current().requireRole(role);
    }

    /** Each engine or socket factory that this makes has the files as they are then. A server must ask for client auth. */
    public SSLContext sslContext() {
        return FreshContexts.from(() -> newContext(null));
    }

    /** The same, for a client that accepts only servers of that role. */
    public SSLContext sslContextFor(Principal.Role serverRole) {
        return FreshContexts.from(() -> newContext(serverRole));
    }

    /** Why the other end of an open connection would be refused now, or null. It is cheap while nothing has changed. */
    public @Nullable String whyDistrusted(SSLSession session) {
        Authorities authorities = current().authorities();
        Instant now = clock.instant();
        if (session.getValue(VERDICT) instanceof Verdict verdict
                && verdict.trustedBy().equals(authorities)
                && !now.isAfter(verdict.until())) {
            return null;
        }
        List<X509Certificate> chain;
        try {
            chain = chainOf(session);
        } catch (SSLPeerUnverifiedException none) {
            return "It showed no certificate.";
        }
        try {
            Instant until = authorities.verify(chain, now).getNotAfter().toInstant();
            session.putValue(VERDICT, new Verdict(authorities, until));
            return null;
        } catch (Distrust distrust) {
            return "Its certificate %s %s"
                    .formatted(Subjects.shown(chain.get(0).getSubjectX500Principal()), distrust.getMessage());
        }
    }

    /** Why a server may have turned this certificate away. The alert that it sends does not say. */
    public String whyTurnedAway() {
        Credentials own = current();
        try {
            own.authorities().verify(own.chain(), clock.instant());
            return "The server does not trust %s. Add its CA %s to the server's ca.crt, and check the clocks."
                    .formatted(own, Subjects.shown(own.chain().get(0).getIssuerX500Principal()));
        } catch (Distrust distrust) {
            return own + " " + distrust.getMessage();
        }
    }

    private Credentials current() {
        return files.current(clock.instant());
    }

    private SSLContext newContext(Principal.@Nullable Role serverRole) {
        Credentials credentials = current();
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    new KeyManager[] {new OwnKey(credentials)},
                    new TrustManager[] {new PeerCheck(credentials.authorities(), serverRole, clock)},
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java has TLS", e);
        }
    }

    private static List<X509Certificate> chainOf(SSLSession session) throws SSLPeerUnverifiedException {
        return Arrays.stream(session.getPeerCertificates())
                .map(X509Certificate.class::cast)
                .toList();
    }
}
