package io.quorate.transport.tls;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.PKIXCertPathBuilderResult;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Set;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** The CAs of one {@code ca.crt}. Java's own check ignores a CA's dates and does not say what is wrong, so this adds both. */
final class Authorities {
    /** The key exchange that Java names for TLS 1.3. */
    private static final String ANY_KEY_EXCHANGE = "UNKNOWN";

    private final Pem bundle;
    private final List<X509Certificate> certificates;
    private final X509ExtendedTrustManager standard;

    Authorities(Pem bundle) {
        this.bundle = bundle;
        this.certificates = bundle.certificates();
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (X509Certificate authority : certificates) {
                store.setCertificateEntry("ca" + store.size(), authority);
            }
            var factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(store);
            standard = (X509ExtendedTrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Every Java has PKCS12 and PKIX", e);
        }
    }

    X509ExtendedTrustManager standard() {
        return standard;
    }

    /** Checks that the chain leads to one of these CAs, and returns the certificate on the way that expires first. */
    X509Certificate verify(List<X509Certificate> chain, Instant now) throws Distrust {
        String badDate = badDateOf(chain.get(0), now);
        if (badDate != null) {
            throw new Distrust(badDate);
        }
        try {
            return pathOf(chain, now).stream()
                    .min(Comparator.comparing(X509Certificate::getNotAfter))
                    .orElseThrow();
        } catch (GeneralSecurityException noPath) {
            throw whyNoPath(chain, now);
        }
    }

    /** Checks the uses that the certificate allows, and the strength of its algorithms. */
    void verifyUse(List<X509Certificate> chain, boolean asServer) throws Distrust {
        try {
            if (asServer) {
                standard.checkServerTrusted(chain.toArray(X509Certificate[]::new), ANY_KEY_EXCHANGE);
            } else {
                standard.checkClientTrusted(chain.toArray(X509Certificate[]::new), ANY_KEY_EXCHANGE);
            }
        } catch (CertificateException e) {
            throw new Distrust("is unfit for a TLS %s (%s). Issue it anew."
                    .formatted(asServer ? "server" : "client", Subjects.shown(String.valueOf(e.getMessage()))));
        }
    }

    private List<X509Certificate> pathOf(List<X509Certificate> chain, Instant now) throws GeneralSecurityException {
        Set<TrustAnchor> anchors = certificates.stream()
                .filter(authority -> badDateOf(authority, now) == null)
                .map(authority -> new TrustAnchor(authority, null))
                .collect(toSet());
        var leaf = new X509CertSelector();
        leaf.setCertificate(chain.get(0));
        var parameters = new PKIXBuilderParameters(anchors, leaf);
        parameters.setRevocationEnabled(false);
        parameters.setDate(Date.from(now));
        parameters.addCertStore(CertStore.getInstance("Collection", new CollectionCertStoreParameters(chain)));
        var found =
                (PKIXCertPathBuilderResult) CertPathBuilder.getInstance("PKIX").build(parameters);
        var path = new ArrayList<X509Certificate>();
        found.getCertPath().getCertificates().forEach(step -> path.add((X509Certificate) step));
        path.add(found.getTrustAnchor().getTrustedCert());
        return path;
    }

    private Distrust whyNoPath(List<X509Certificate> chain, Instant now) {
        var issuers =
                chain.stream().map(X509Certificate::getIssuerX500Principal).toList();
        var known = new ArrayList<>(chain);
        known.addAll(certificates);
        for (X509Certificate authority : known) {
            String badDate = badDateOf(authority, now);
            if (badDate != null && issuers.contains(authority.getSubjectX500Principal())) {
                return new Distrust("comes from the CA %s, which %s"
                        .formatted(Subjects.shown(authority.getSubjectX500Principal()), badDate));
            }
        }
        return new Distrust("is not signed by a CA in %s. Add its issuer %s there, or use another certificate."
                .formatted(bundle.file(), Subjects.shown(issuers.getLast())));
    }

    static @Nullable String badDateOf(X509Certificate certificate, Instant now) {
        Instant from = certificate.getNotBefore().toInstant();
        Instant until = certificate.getNotAfter().toInstant();
        if (now.isAfter(until)) {
            return "expired at %s. Renew it.".formatted(until);
        }
        return now.isBefore(from) ? "is not valid until %s. Check the clocks.".formatted(from) : null;
    }
}
