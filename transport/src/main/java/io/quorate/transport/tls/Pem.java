package io.quorate.transport.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.quorate.transport.ConfigurationException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/** One PEM file as it was read. Its errors name the file, and never quote it. */
record Pem(Path file, String text) {
    private static final int MAX_BYTES = 1 << 20;
    private static final byte CHALLENGE = 1;
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

    static Pem read(Path file) {
        try {
            var attributes = Files.readAttributes(file, BasicFileAttributes.class);
            if (!attributes.isRegularFile() || attributes.size() > MAX_BYTES) {
                throw new ConfigurationException("%s is not a file of at most 1 MiB. Replace it.".formatted(file));
            }
            // A bundle that was joined from several files may have a mark before each.
            return new Pem(file, Files.readString(file, ISO_8859_1).replace(BYTE_ORDER_MARK, ""));
        } catch (NoSuchFileException e) {
            throw new ConfigurationException(
                    "%s is missing. Put it there, or make the directory with `quorate certs create`.".formatted(file),
                    e);
        } catch (AccessDeniedException e) {
            throw new ConfigurationException(
                    "Cannot read %s: permission denied. Let this user read it.".formatted(file), e);
        } catch (IOException e) {
            throw new ConfigurationException("Cannot read %s: %s.".formatted(file, e.getMessage()), e);
        }
    }

    List<X509Certificate> certificates() {
        var certificates = new ArrayList<X509Certificate>();
        for (Object block : blocks()) {
            if (block instanceof X509CertificateHolder holder) {
                try {
                    certificates.add(new JcaX509CertificateConverter().getCertificate(holder));
                } catch (CertificateException e) {
                    throw problem(
                            "holds a certificate that Java cannot use: %s. Replace it.".formatted(e.getMessage()));
                }
            }
        }
        if (certificates.isEmpty()) {
            throw problem("holds no certificate. It must be PEM, with a line -----BEGIN CERTIFICATE-----.");
        }
        return List.copyOf(certificates);
    }

    /** The private key, if it is that certificate's. */
    Optional<PrivateKey> keyOf(X509Certificate certificate) {
        PrivateKey key;
        Signature signature;
        byte[] signed;
        try {
            key = new JcaPEMKeyConverter()
                    .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                    .getPrivateKey(keyInfo());
            signature = Signature.getInstance(signatureFor(key));
            signature.initSign(key);
            signature.update(CHALLENGE);
            signed = signature.sign();
        } catch (GeneralSecurityException | IOException e) {
            throw problem("holds a kind of key that Java cannot use. Use RSA, or EC on P-256 or P-384.");
        }
        try {
            signature.initVerify(certificate.getPublicKey());
            signature.update(CHALLENGE);
            return signature.verify(signed) ? Optional.of(key) : Optional.empty();
        } catch (GeneralSecurityException ofAnotherKindOrSize) {
            return Optional.empty();
        }
    }

    static String signatureFor(PrivateKey key) {
        return switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default -> key.getAlgorithm();
        };
    }

    private PrivateKeyInfo keyInfo() {
        for (Object block : blocks()) {
            if (block instanceof PrivateKeyInfo pkcs8) {
                return pkcs8;
            } else if (block instanceof PEMKeyPair pkcs1OrSec1) {
                return pkcs1OrSec1.getPrivateKeyInfo();
            } else if (block instanceof PEMEncryptedKeyPair || block instanceof PKCS8EncryptedPrivateKeyInfo) {
                throw problem("is encrypted. Decrypt it with `openssl pkey`, and let only its owner read it.");
            }
        }
        throw problem("holds no private key. It must be PEM: PKCS#1, SEC1 or PKCS#8.");
    }

    private List<Object> blocks() {
        var blocks = new ArrayList<>();
        try (var parser = new PEMParser(new StringReader(text))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
        } catch (IOException | RuntimeException e) {
            throw problem("is cut short, or is not valid PEM. Replace it.");
        }
        return blocks;
    }

    ConfigurationException problem(String predicate) {
        return new ConfigurationException(file + " " + predicate);
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
