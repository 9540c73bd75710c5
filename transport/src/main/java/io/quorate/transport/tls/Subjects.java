package io.quorate.transport.tls;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Principal.Role;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.GeneralName;

/** Whom a certificate names: its CN is the principal, and its OU the role. */
final class Subjects {
    private static final CharMatcher CONTROL = CharMatcher.javaIsoControl();
    private static final int MAX_SHOWN_LENGTH = 200;

    private Subjects() {}

    /** A subject that could be read in two ways is refused, since its CA may have vetted only the other. */
    static Principal principalOf(X509Certificate certificate) throws Distrust {
        List<String> names = values(certificate, BCStyle.CN);
        if (names.size() != 1) {
            throw new Distrust("has %s. Issue it with one, the principal's name."
                    .formatted(names.isEmpty() ? "no CN" : "several CNs"));
        }
        String name = names.get(0);
        if (name.isBlank() || name.equals("*") || CONTROL.matchesAnyOf(name)) {
            throw new Distrust("has a CN that is blank, is * or holds a control character. Issue it with a name.");
        }
        List<String> units = values(certificate, BCStyle.OU);
        List<Role> roles = Stream.of(Role.CONTROLLER, Role.BROKER, Role.ADMIN, Role.USER)
                .filter(role -> units.contains(wordFor(role)))
                .toList();
        if (roles.size() > 1) {
            throw new Distrust("has several roles among its OUs. Issue it with one.");
        }
        return Principal.newBuilder()
                .setName("User:" + name)
                .setRole(roles.isEmpty() ? Role.USER : roles.get(0))
                .build();
    }

    static void requireRole(X509Certificate certificate, Role needed) throws Distrust {
        Role role = principalOf(certificate).getRole();
        if (role != needed) {
            throw new Distrust(
                    "has the role %s, where a %s needs one with OU=%2$s.".formatted(wordFor(role), wordFor(needed)));
        }
    }

    static boolean serves(Role role) {
        return role == Role.CONTROLLER || role == Role.BROKER;
    }

    static String wordFor(Role role) {
        return Ascii.toLowerCase(role.name());
    }

    static List<String> hostsOf(X509Certificate certificate) throws CertificateParsingException {
        var names = certificate.getSubjectAlternativeNames();
        return names == null
                ? List.of()
                : names.stream()
                        .filter(name -> name.get(0).equals(GeneralName.dNSName)
                                || name.get(0).equals(GeneralName.iPAddress))
                        .map(name -> String.valueOf(name.get(1)))
                        .toList();
    }

    static String shown(X500Principal name) {
        return "'" + shown(name.getName()) + "'";
    }

    /** A stranger chooses what its certificate says, and that ends up in the log. */
    static String shown(String text) {
        return CONTROL.replaceFrom(Ascii.truncate(text, MAX_SHOWN_LENGTH, "..."), '?');
    }

    private static List<String> values(X509Certificate certificate, ASN1ObjectIdentifier type) {
        X500Name subject =
                X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
        return Arrays.stream(subject.getRDNs())
                .flatMap(part -> Arrays.stream(part.getTypesAndValues()))
                .filter(attribute -> attribute.getType().equals(type))
                .map(attribute -> attribute.getValue() instanceof ASN1String text ? text.getString() : "")
                .toList();
    }
}
