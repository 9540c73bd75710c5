package io.quorate.kafka;

import io.quorate.kafka.wire.Frame;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Principal;
import java.net.InetAddress;
import java.net.UnknownHostException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PrincipalDeserializationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.authenticator.DefaultKafkaPrincipalBuilder;

/** Opens what brokers forward for their clients. */
final class Envelopes {
    private static final int MAX_PRINCIPAL_CHARS = 512;

    private Envelopes() {}

    static Frame contentOf(EnvelopeRequestData envelope) {
        Frame frame;
        try {
            frame = Frame.parse(envelope.requestData());
        } catch (UnsupportedVersionException newer) {
            throw newer;
        } catch (RuntimeException malformed) {
            throw new InvalidRequestException("The envelope's request is malformed.", malformed);
        }
        if (!frame.header().apiKey().forwardable) {
            throw new InvalidRequestException("That request cannot be forwarded.");
        }
        return frame;
    }

    /**
     * The broker's client, who has no role and so only what ACLs allow. Without TLS nobody is checked, unless the broker has
     * authenticated them and the cluster has ACLs: or any user could grant itself all that the brokers deny it.
     */
    static Principal senderOf(EnvelopeRequestData envelope, Principal broker, MetadataImage image) {
        KafkaPrincipal sender;
        InetAddress host;
        try {
            sender = new DefaultKafkaPrincipalBuilder(null, null).deserialize(envelope.requestPrincipal());
            host = InetAddress.getByAddress(envelope.clientHostAddress());
        } catch (UnknownHostException | RuntimeException malformed) {
            throw new PrincipalDeserializationException("The envelope's principal or address is malformed.", malformed);
        }
        if (sender.toString().length() > MAX_PRINCIPAL_CHARS) {
            throw new PrincipalDeserializationException(
                    "The principal has more than " + MAX_PRINCIPAL_CHARS + " characters.");
        }
        boolean unchecked = broker.getRole() == Principal.Role.UNCHECKED
                && (sender.equals(KafkaPrincipal.ANONYMOUS)
                        || image.acls().ids().isEmpty());
        return Principal.newBuilder()
                .setName(sender.toString())
                .setHost(host.getHostAddress())
                .setRole(unchecked ? Principal.Role.UNCHECKED : Principal.Role.USER)
                .build();
    }
}
