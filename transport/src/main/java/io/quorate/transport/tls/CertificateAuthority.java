package io.quorate.transport.tls;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.time.temporal.ChronoUnit.SECONDS;

import com.google.common.collect.Comparators;
import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.transport.ConfigurationException;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A CA that is kept in a directory, as {@code ca.key} and {@code ca.crt}. The latter may hold other CAs to trust. */
public final class CertificateAuthority {
    public static final String KEY_FILE = "ca.key";

    private static final String LOCK_FILE = ".lock";
    private static final Duration LIFE = Duration.ofDays(3650);

    /** So that a machine whose clock is behind accepts a new certificate. */
    private static final Duration BACKDATING = Duration.ofMinutes(5);

    private final List<X509Certificate> bundle;
    private final X509Certificate certificate;
    private final PrivateKey key;

    private CertificateAuthority(List<X509Certificate> bundle, X509Certificate certificate, PrivateKey key) {
        this.bundle = bundle;
        this.certificate = certificate;
        this.key = key;
    }

    /**
     * Opens the CA in that directory, and makes one first if there is none.
     *
     * @throws ConfigurationException if what is there cannot sign
     */
    public static CertificateAuthority openOrCreate(Path directory) throws IOException {
        Path bundleFile = directory.resolve(Tls.AUTHORITIES_FILE);
        Path keyFile = directory.resolve(KEY_FILE);
        PrivateFiles.createDirectories(directory);
        // Or commands that run side by side would each make a CA, and all but one would be lost.
        try (var lock = FileChannel.open(directory.resolve(LOCK_FILE), CREATE, WRITE)) {
            lock.lock();
            if (Files.notExists(bundleFile) && Files.notExists(keyFile)) {
                create(directory);
            }
        }
        return open(Pem.read(bundleFile), Pem.read(keyFile));
    }

    private static CertificateAuthority open(Pem bundleFile, Pem keyFile) {
        List<X509Certificate> bundle = bundleFile.certificates();
        for (X509Certificate certificate : bundle) {
            Optional<PrivateKey> key = keyFile.keyOf(certificate);
            if (key.isPresent() && certificate.getBasicConstraints() >= 0) {
                String badDate = Authorities.badDateOf(certificate, Instant.now());
                if (badDate != null) {
                    throw bundleFile.problem(badDate);
                }
                return new CertificateAuthority(bundle, certificate, key.get());
            }
        }
        throw keyFile.problem("does not match a CA in %s. Put the right files back, or use another directory."
                .formatted(bundleFile.file()));
    }

    private static void create(Path directory) throws IOException {
        try {
            KeyPair keys = newKeys();
            // Names differ, so that an error or a bundle tells an old CA from its successor.
            var name = new X500Name("CN=Quorate CA %08x".formatted(new SecureRandom().nextInt()));
            var draft = draft(name, name, keys, Instant.now().plus(LIFE))
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
            PrivateFiles.write(
                    directory,
                    Map.of(
                            KEY_FILE,
                            pemOf(keys),
                            Tls.AUTHORITIES_FILE,
                            pemOf(List.of(sign(draft, keys.getPrivate())))));
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("Every Java has P-256", e);
        }
    }

    /**
     * Fills a directory for {@link Tls#fromDirectory} with a new key, in place of what it holds.
     *
     * @return when the certificate expires, which is no later than this CA does
     */
    @CanIgnoreReturnValue
    public Instant issue(CertificateRequest request, Path directory) throws IOException {
        Instant end = Comparators.min(
                request.expiresAt().truncatedTo(SECONDS),
                certificate.getNotAfter().toInstant());
        X500Name subject = new X500NameBuilder()
                .addRDN(BCStyle.OU, Subjects.wordFor(request.role()))
                .addRDN(BCStyle.CN, request.name())
                .build();
        try {
            KeyPair keys = newKeys();
            var issuer = new JcaX509CertificateHolder(certificate);
            var draft = draft(issuer.getSubject(), subject, keys, end)
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                    .addExtension(Extension.extendedKeyUsage, false, purposesOf(request));
            var issuerKeyId = SubjectKeyIdentifier.fromExtensions(issuer.getExtensions());
            if (issuerKeyId != null) {
                draft.addExtension(
                        Extension.authorityKeyIdentifier,
                        false,
                        new AuthorityKeyIdentifier(issuerKeyId.getKeyIdentifier()));
            }
            if (!request.hosts().isEmpty()) {
                draft.addExtension(Extension.subjectAlternativeName, false, hostsOf(request));
            }
            PrivateFiles.write(
                    directory,
                    Map.of(
                            Tls.KEY_FILE, pemOf(keys),
                            Tls.CERTIFICATE_FILE, pemOf(List.of(sign(draft, key))),
                            Tls.AUTHORITIES_FILE, pemOf(bundle)));
            return end;
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new ConfigurationException("The CA's key cannot sign: %s.".formatted(e.getMessage()), e);
        }
    }

    private static ExtendedKeyUsage purposesOf(CertificateRequest request) {
        return Subjects.serves(request.role())
                ? new ExtendedKeyUsage(
                        new KeyPurposeId[] {KeyPurposeId.id_kp_clientAuth, KeyPurposeId.id_kp_serverAuth})
                : new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth);
    }

    private static GeneralNames hostsOf(CertificateRequest request) {
        return new GeneralNames(request.hosts().stream()
                .map(host -> InetAddresses.isInetAddress(host)
                        ? new GeneralName(GeneralName.iPAddress, host)
                        : new GeneralName(GeneralName.dNSName, host.replaceFirst("\\.$", "")))
                .toArray(GeneralName[]::new));
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        var generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }

    private static X509v3CertificateBuilder draft(X500Name issuer, X500Name subject, KeyPair keys, Instant end)
            throws GeneralSecurityException, IOException {
        Instant start = Comparators.min(Instant.now(), end).minus(BACKDATING);
        var serial = new BigInteger(127, new SecureRandom());
        return new JcaX509v3CertificateBuilder(
                        issuer, serial, Date.from(start), Date.from(end), subject, keys.getPublic())
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
    }

    private static X509CertificateHolder sign(X509v3CertificateBuilder draft, PrivateKey key)
            throws OperatorCreationException {
        return draft.build(new JcaContentSignerBuilder(Pem.signatureFor(key)).build(key));
    }

    private static String pemOf(KeyPair keys) throws IOException {
        return pemOf(List.of(new JcaPKCS8Generator(keys.getPrivate(), null)));
    }

    private static String pemOf(List<?> blocks) throws IOException {
        var text = new StringWriter();
        try (var writer = new JcaPEMWriter(text)) {
            for (Object block : blocks) {
                writer.writeObject(block);
            }
        }
        return text.toString();
    }
}
