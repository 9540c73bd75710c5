package io.quorate.transport.tls;

import io.quorate.proto.api.Principal.Role;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.InstantSource;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** Judges the other end's certificate during a handshake. Java's own check has the last word. */
final class PeerCheck extends X509ExtendedTrustManager {
    private interface StandardCheck {
        void run() throws CertificateException;
    }

    private final Authorities authorities;
    private final X509ExtendedTrustManager standard;
    private final @Nullable Role serverRole;
    private final InstantSource clock;

    PeerCheck(Authorities authorities, @Nullable Role serverRole, InstantSource clock) {
        this.authorities = authorities;
        this.standard = authorities.standard();
        this.serverRole = serverRole;
        this.clock = clock;
    }

    private void check(X509Certificate[] chain, boolean ofServer, StandardCheck standardCheck)
            throws CertificateException {
        try {
            authorities.verify(List.of(chain), clock.instant());
            Subjects.principalOf(chain[0]);
            if (ofServer && serverRole != null) {
                Subjects.requireRole(chain[0], serverRole);
            }
            try {
                standardCheck.run();
            } catch (CertificateException refused) {
                authorities.verifyUse(List.of(chain), ofServer);
                throw ofServer ? wrongHost(chain[0], refused) : refused;
            }
        } catch (Distrust distrust) {
            throw new Distrust(Subjects.shown(chain[0].getSubjectX500Principal()) + " " + distrust.getMessage());
        }
    }

    private static Distrust wrongHost(X509Certificate certificate, CertificateException refused)
            throws CertificateException {
        return new Distrust("is for the hosts %s (%s). Dial one of those, or issue it anew with --host."
                .formatted(
                        Subjects.shown(Subjects.hostsOf(certificate).toString()),
                        Subjects.shown(String.valueOf(refused.getMessage()))));
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        check(chain, false, () -> standard.checkClientTrusted(chain, type, engine));
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        check(chain, false, () -> standard.checkClientTrusted(chain, type, socket));
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        check(chain, false, () -> standard.checkClientTrusted(chain, type));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        check(chain, true, () -> standard.checkServerTrusted(chain, type, engine));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        check(chain, true, () -> standard.checkServerTrusted(chain, type, socket));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        check(chain, true, () -> standard.checkServerTrusted(chain, type));
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return standard.getAcceptedIssuers();
    }
}
