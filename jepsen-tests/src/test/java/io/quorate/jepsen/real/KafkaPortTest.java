package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Principal.Role;
import io.quorate.transport.tls.CertificateAuthority;
import io.quorate.transport.tls.CertificateRequest;
import io.quorate.transport.tls.Tls;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.FetchSnapshotRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The port for Kafka's brokers under TLS: who may do what, and what becomes of bad frames. */
@Timeout(120)
class KafkaPortTest {
    @TempDir
    static Path directory;

    private static BridgedNode node;

    @BeforeAll
    static void start() throws IOException {
        for (Role role : List.of(Role.CONTROLLER, Role.BROKER, Role.ADMIN, Role.USER)) {
            CertificateAuthority.openOrCreate(directory.resolve("certs"))
                    .issue(CertificateRequest.of(role.name(), role), directory.resolve(role.name()));
        }
        node = new BridgedNode(directory.resolve("data"), tls(Role.CONTROLLER), tls(Role.ADMIN));
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    static Stream<byte[]> badFrames() {
        return Stream.of(
                        "ffffffff",
                        "01000001",
                        "00000000",
                        "00000003000100", /* An unknown API, then an unknown version of Fetch. */
                        "0000000a7fff000000000001ffff",
                        "0000000b00017fff00000001ffff00", /* CreateTopics with two billion topics, and no bytes for them. */
                        "0000000e0013000400000001ffff7fffffff")
                .map(HexFormat.of()::parseHex);
    }

    @ParameterizedTest
    @MethodSource("badFrames")
    void aBadFrameClosesItsOwnConnectionAndNoOther(byte[] frame) throws IOException {
        try (var bystander = connect(Role.BROKER);
                var culprit = connect(Role.BROKER)) {
            assertThat(errorsOf(bystander.call(new ApiVersionsRequestData()))).containsExactly(Errors.NONE);

            culprit.sendRaw(frame);

            assertThatThrownBy(culprit::receive).isInstanceOf(EOFException.class);
            assertThat(errorsOf(bystander.call(new ApiVersionsRequestData()))).containsExactly(Errors.NONE);
        }
    }

    @Test
    void aNewerClientIsToldWhichVersionToAskWith() throws IOException {
        try (var socket = connect(Role.USER)) {
            socket.sendRaw(HexFormat.of().parseHex("0000000b0012006300000001ffff00"));

            var response = (ApiVersionsResponse) AbstractResponse.parseResponse(
                    socket.receive(), new RequestHeader(ApiKeys.API_VERSIONS, (short) 0, "", 1));
            assertThat(errorsOf(response)).containsExactly(Errors.UNSUPPORTED_VERSION);
            assertThat(response.apiVersion(ApiKeys.API_VERSIONS.id).maxVersion())
                    .isEqualTo(ApiKeys.API_VERSIONS.latestVersion());
        }
    }

    @Test
    void aCallerWithoutTlsIsHungUpOn() throws IOException {
        try (var socket = new KafkaSocket(node.address, null)) {
            assertThatThrownBy(() -> socket.call(new ApiVersionsRequestData())).isInstanceOf(IOException.class);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CONTROLLER", "ADMIN", "USER"})
    void onlyABrokerMayFetchRegisterOrSpeakForAnother(Role role) throws IOException {
        try (var socket = connect(role)) {
            assertThat(List.of(
                            socket.call(KafkaReplica.fetch(1, 0, 0)),
                            socket.call(new FetchSnapshotRequestData()),
                            socket.call(KafkaSocket.registration(BridgedNode.CLUSTER_ID, 101, 1)),
                            socket.forward(creation("t"), "ADMIN")))
                    .allSatisfy(response ->
                            assertThat(errorsOf(response)).containsExactly(Errors.CLUSTER_AUTHORIZATION_FAILED));
        }
    }

    @Test
    void aForwardedRequestHasItsSendersRightsAndNotTheBrokers() throws IOException {
        node.admin.addAcls(List.of(SecureCluster.acl("alice", Acl.Operation.CREATE, "hers")
                .setHost("10.0.0.1")
                .build()));
        try (var broker = connect(Role.BROKER)) {
            // No broker is active, which only a caller that may create the topic gets to hear.
            assertThat(List.of(broker.forward(creation("hers"), "alice"), broker.call(creation("__consumer_offsets"))))
                    .allSatisfy(response ->
                            assertThat(errorsOf(response)).containsExactly(Errors.INVALID_REPLICATION_FACTOR));
            assertThat(List.of(
                            broker.forward(creation("his"), "alice"),
                            broker.forward(creation("hers"), "ADMIN"),
                            broker.forward(creation("__consumer_offsets"), "BROKER"),
                            broker.call(creation("hers"))))
                    .allSatisfy(response ->
                            assertThat(errorsOf(response)).containsExactly(Errors.TOPIC_AUTHORIZATION_FAILED));
            assertThat(errorsOf(broker.forward(KafkaReplica.fetch(1, 0, 0), "alice")))
                    .containsExactly(Errors.INVALID_REQUEST);
        }
    }

    @Test
    void aBrokerWithAControllersIdIsRefused() throws IOException {
        try (var broker = connect(Role.BROKER)) {
            assertThat(errorsOf(broker.call(KafkaSocket.registration(BridgedNode.CLUSTER_ID, 1, 1))))
                    .containsExactly(Errors.INVALID_REGISTRATION);
        }
    }

    @Test
    void aBrokerOfAnotherHistoryIsGivenNothing() throws IOException {
        try (var broker = connect(Role.BROKER)) {
            assertThat(errorsOf(broker.call(KafkaReplica.fetch(1, 0, 0).setClusterId("other"))))
                    .containsExactly(Errors.INCONSISTENT_CLUSTER_ID);
            assertThat(errorsOf(broker.call(KafkaReplica.fetch(1, 1_000_000, 1))))
                    .contains(Errors.BROKER_NOT_AVAILABLE);
            assertThat(errorsOf(broker.call(KafkaReplica.fetch(7, 0, 0)))).contains(Errors.BROKER_NOT_AVAILABLE);
        }
    }

    private static CreateTopicsRequestData creation(String name) {
        var request = new CreateTopicsRequestData();
        request.topics()
                .add(new CreateTopicsRequestData.CreatableTopic()
                        .setName(name)
                        .setNumPartitions(1)
                        .setReplicationFactor((short) 1));
        return request;
    }

    private static Set<Errors> errorsOf(AbstractResponse response) {
        return response.errorCounts().keySet();
    }

    private static KafkaSocket connect(Role role) throws IOException {
        return new KafkaSocket(node.address, tls(role));
    }

    private static Tls tls(Role role) {
        return Tls.fromDirectory(directory.resolve(role.name()));
    }
}
