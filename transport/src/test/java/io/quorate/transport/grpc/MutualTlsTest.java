package io.quorate.transport.grpc;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.quorate.proto.api.BrokerMetadataGrpc;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Principal.Role;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.transport.Address;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.Endpoint;
import io.quorate.transport.LogLines;
import io.quorate.transport.tls.CertificateAuthority;
import io.quorate.transport.tls.CertificateRequest;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class MutualTlsTest {
    private static final MethodDescriptor<FollowRequest, LogUpdate> METHOD = QuorumGrpc.getFollowMethod();
    private static final CertificateRequest CONTROLLER = CertificateRequest.of("c1", Role.CONTROLLER);
    private static final CertificateRequest BROKER = CertificateRequest.of("b1", Role.BROKER);

    @RegisterExtension
    final LogLines log = new LogLines();

    @TempDir
    Path dir;

    private final EventLoop server = new EventLoop("server");
    private final EventLoop client = new EventLoop("client");
    private final Address address = Loopback.freeAddress();
    private final BlockingQueue<Principal> callers = new LinkedBlockingQueue<>();

    @AfterEach
    void closeAndFindNoStackTrace() {
        client.close();
        server.close();
        assertThat(log.all()).noneMatch(line -> line.contains("STACK TRACE"));
    }

    @Test
    void theNodeLearnsWhoCallsAndFromWhere() throws Exception {
        listen(issue("ca", CONTROLLER));
        dial(issue("ca", BROKER)).messages.take();
        assertThat(callers)
                .containsExactly(Principal.newBuilder()
                        .setName("User:b1")
                        .setRole(Role.BROKER)
                        .setHost("127.0.0.1")
                        .build());
        assertThat(log.all()).isEmpty();
    }

    /** As a client does that has dialled several controllers, once one of them has answered. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aCallerThatHangsUpDuringTheHandshakeIsNotLogged(int recordsRead) throws Exception {
        listen(issue("ca", CONTROLLER));
        SSLEngine engine = issue("ca", BROKER).sslContext().createSSLEngine();
        engine.setUseClientMode(true);
        try (var socket = new Socket(address.host(), address.port())) {
            InputStream in = socket.getInputStream();
            socket.getOutputStream().write(nextRecordsOf(engine));
            for (int i = 0; i < recordsRead; i++) {
                byte[] header = in.readNBytes(5);
                byte[] body = in.readNBytes(ByteBuffer.wrap(header).getChar(3));
                engine.unwrap(ByteBuffer.wrap(Bytes.concat(header, body)), ByteBuffer.allocate(1 << 15));
                engine.getDelegatedTask().run();
            }
            engine.closeOutbound();
            socket.getOutputStream().write(nextRecordsOf(engine));
            socket.shutdownOutput();
            in.readAllBytes();
        }
        assertThat(log.all()).isEmpty();
    }

    private static byte[] nextRecordsOf(SSLEngine engine) throws SSLException {
        ByteBuffer records = ByteBuffer.allocate(1 << 16);
        int produced;
        do {
            produced = engine.wrap(ByteBuffer.allocate(0), records).bytesProduced();
        } while (produced > 0);
        return Arrays.copyOf(records.array(), records.position());
    }

    @Test
    void theNodeNeverHearsOfACallerWithTheWrongRole() throws Exception {
        listen(issue("ca", CONTROLLER));
        Status status = dial(issue("ca", CertificateRequest.of("root", Role.ADMIN)))
                .closed
                .get();
        assertThat(status.getCode()).isEqualTo(Status.Code.PERMISSION_DENIED);
        assertThat(status.getDescription()).contains("CLUSTER_AUTHORIZATION_FAILED", "User:root", "role broker");
        assertThat(callers).isEmpty();
    }

    @Test
    void aCallerInPlainTextIsToldEveryTimeAndLoggedOnce() throws Exception {
        listen(issue("ca", CONTROLLER));
        for (int i = 0; i < 20; i++) {
            assertRefused(dial(null), "needs TLS", "no certificate");
        }
        assertThat(log.all())
                .filteredOn(line -> line.contains("It does not use TLS"))
                .hasSize(1);
    }

    @Test
    void aCallerWithTlsIsToldOfAServerWithout() throws Exception {
        listen(null);
        assertRefused(dial(issue("ca", BROKER)), "does not use TLS");
    }

    @Test
    void aCallerFromAnotherCaIsToldEveryTimeAndLoggedOnce() throws Exception {
        listen(issue("ca", CONTROLLER));
        trust("other", "ca");
        Tls stranger = issue("other", BROKER);
        for (int i = 0; i < 20; i++) {
            assertRefused(dial(stranger), "The server does not trust", "tls.crt");
        }
        assertThat(log.all())
                .filteredOn(line -> line.contains("Its certificate 'CN=b1,OU=broker' is not signed by a CA in"))
                .hasSize(1);
    }

    @Test
    void aServerFromAnotherCaIsNotBelieved() throws Exception {
        listen(issue("other", CONTROLLER));
        assertRefused(dial(issue("ca", BROKER)), "The server's certificate", "is not signed by a CA in");
    }

    @Test
    void aServerForAnotherHostIsNotBelieved() throws Exception {
        listen(issue("ca", CONTROLLER.withHosts(List.of("c1.example"))));
        assertRefused(dial(issue("ca", BROKER)), "is for the hosts [c1.example]", "127.0.0.1");
    }

    @Test
    void aBrokerCannotPoseAsAController() throws Exception {
        Tls broker = issue("ca", BROKER);
        listen(broker, BrokerMetadataGrpc.getDescribeMethod());
        assertRefused(dial(broker), "has the role broker, where a controller needs");
    }

    @Test
    void aControllerCannotPoseAsABroker() throws Exception {
        listen(issue("ca", CONTROLLER));
        assertRefused(
                dial(issue("ca", BROKER), address, BrokerMetadataGrpc.getDescribeMethod()),
                "has the role controller, where a broker needs");
    }

    @Test
    void aNodeWithTheWrongRoleDoesNotStart() throws Exception {
        Tls broker = issue("ca", BROKER);
        assertThatThrownBy(() -> listen(broker))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("tls.crt", "OU=controller");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aConnectionThatBreaksInTheHandshakeIsWorthAnotherTry(boolean reset) throws Exception {
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var heard = dial(issue("ca", BROKER), new Address("127.0.0.1", listener.getLocalPort()), METHOD);
            try (Socket socket = listener.accept()) {
                assertThat(socket.getInputStream().read(new byte[1 << 16])).isPositive();
                socket.getOutputStream().write(new byte[] {22, 3, 3, 0, 100, 2});
                socket.setSoLinger(reset, 0);
            }
            assertThat(heard.closed.get().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
        }
    }

    @Test
    void anOpenStreamEndsWhenItsCallersCertificateExpires() throws Exception {
        listen(issue("ca", CONTROLLER));
        dial(issue("ca", BROKER)).messages.take();
        Tls brief = issue("ca", BROKER.until(Instant.now().plusSeconds(4)));
        Heard<LogUpdate> heard = dial(brief);
        heard.messages.take();
        assertThat(heard.closed.get().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
        callers.clear();
        assertRefused(dial(brief), "tls.crt expired at " + brief.expiresAt());
        assertThat(log.all()).anyMatch(line -> line.matches("Closed the connection .* expired at .*"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ca/c1", "other/b1"})
    void anOpenStreamEndsWhenEitherEndDropsTheOthersCa(String end) throws Exception {
        trust("ca", "other");
        trust("other", "ca");
        listen(issue("ca", CONTROLLER));
        Tls broker = issue("other", BROKER);
        Heard<LogUpdate> heard = dial(broker);
        heard.messages.take();
        Path bundle = dir.resolve(end).resolve("ca.crt");
        String both = Files.readString(bundle);
        Files.writeString(bundle, both.substring(0, both.indexOf("-----BEGIN", 1)));
        assertThat(heard.closed.get().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
        callers.clear();
        assertRefused(dial(broker), "CA");
    }

    private void assertRefused(Heard<?> heard, String... words) throws Exception {
        Status status = heard.closed.get();
        assertThat(status.getCode()).as("%s", status).isEqualTo(Status.Code.UNAUTHENTICATED);
        assertThat(status.getDescription()).contains(words);
        assertThat(callers).isEmpty();
    }

    private Tls issue(String authority, CertificateRequest request) throws IOException {
        Path directory = dir.resolve(authority).resolve(request.name());
        CertificateAuthority.openOrCreate(dir.resolve(authority)).issue(request, directory);
        return Tls.fromDirectory(directory);
    }

    private void trust(String authority, String other) throws IOException {
        CertificateAuthority.openOrCreate(dir.resolve(authority));
        CertificateAuthority.openOrCreate(dir.resolve(other));
        Files.write(dir.resolve(authority + "/ca.crt"), Files.readAllBytes(dir.resolve(other + "/ca.crt")), APPEND);
    }

    private void listen(Tls tls) {
        listen(tls, METHOD);
    }

    private <Q, R> void listen(Tls tls, MethodDescriptor<Q, R> method) {
        var endpoint = new Endpoint<>(method, Set.of(Role.BROKER), (link, caller) -> {
            callers.add(caller);
            link.send(method.parseResponse(InputStream.nullInputStream()));
            return new Heard<>();
        });
        GrpcListener.start(server, GrpcListener.resolve(address, false), tls, List.of(endpoint), List.of(), server);
    }

    private Heard<LogUpdate> dial(Tls tls) {
        return dial(tls, address, METHOD);
    }

    private <Q, R> Heard<R> dial(Tls tls, Address to, MethodDescriptor<Q, R> method) {
        var heard = new Heard<R>();
        client.execute(() -> client.environment(tls).dialer().dial(to, method, heard));
        return heard;
    }
}
