package io.quorate.jepsen.real;

import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import javax.net.SocketFactory;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.EnvelopeResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.authenticator.DefaultKafkaPrincipalBuilder;
import org.apache.kafka.server.BrokerFeatures;

/** One connection in Kafka's protocol, for requests that no client would send. */
final class KafkaSocket implements AutoCloseable {
    private final Socket socket;

    KafkaSocket(Address address, Tls tls) throws IOException {
        socket = (tls == null ? SocketFactory.getDefault() : tls.sslContext().getSocketFactory())
                .createSocket(address.host(), address.port());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Cluster.PATIENCE.toMillis());
    }

    static RequestHeader headerFor(ApiMessage request) {
        ApiKeys api = ApiKeys.forId(request.apiKey());
        return new RequestHeader(api, api.latestVersion(false), "test", 1);
    }

    static ByteBuffer encode(RequestHeader header, ApiMessage request) {
        return RequestUtils.serialize(header.data(), header.headerVersion(), request, header.apiVersion());
    }

    AbstractResponse call(ApiMessage request) throws IOException {
        send(encode(headerFor(request), request));
        return AbstractResponse.parseResponse(receive(), headerFor(request));
    }

    /** As a broker forwards it. Returns the envelope's response if that is an error. */
    AbstractResponse forward(ApiMessage request, String user) throws IOException {
        var envelope = (EnvelopeResponse) call(new EnvelopeRequestData()
                .setRequestData(encode(headerFor(request), request))
                .setClientHostAddress(new byte[] {10, 0, 0, 1})
                .setRequestPrincipal(
                        new DefaultKafkaPrincipalBuilder(null, null).serialize(new KafkaPrincipal("User", user))));
        return envelope.error() == Errors.NONE
                ? AbstractResponse.parseResponse(envelope.responseData(), headerFor(request))
                : envelope;
    }

    void send(ByteBuffer frame) throws IOException {
        sendRaw(ByteBuffer.allocate(Integer.BYTES + frame.remaining())
                .putInt(frame.remaining())
                .put(frame)
                .array());
    }

    void sendRaw(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** Throws an {@link EOFException} if the other end has hung up. */
    ByteBuffer receive() throws IOException {
        var in = new DataInputStream(socket.getInputStream());
        return ByteBuffer.wrap(in.readNBytes(in.readInt()));
    }

    /** Registers broker {@code id} as Kafka 4.4 would, with directories that follow from its id. */
    static BrokerRegistrationRequestData registration(String clusterId, int id, int incarnation) {
        var request = new BrokerRegistrationRequestData()
                .setBrokerId(id)
                .setClusterId(clusterId)
                .setIncarnationId(new Uuid(id, incarnation))
                .setRack(null)
                .setLogDirs(IntStream.rangeClosed(0, id % 2)
                        .mapToObj(disk -> new Uuid(id, disk))
                        .toList());
        request.listeners()
                .add(new BrokerRegistrationRequestData.Listener()
                        .setName("PLAINTEXT")
                        .setHost("broker")
                        .setPort(id));
        BrokerFeatures.defaultSupportedFeatures(false)
                .features()
                .forEach((name, range) -> request.features()
                        .add(new BrokerRegistrationRequestData.Feature()
                                .setName(name)
                                .setMinSupportedVersion(range.min())
                                .setMaxSupportedVersion(range.max())));
        return request;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
