package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.Status;
import io.quorate.broker.BrokerSettings;
import io.quorate.broker.QuorateBroker;
import io.quorate.broker.host.Host;
import io.quorate.broker.host.HostFailedException;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.PartitionId;
import io.quorate.broker.host.PartitionState;
import io.quorate.client.BrokerClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.client.routing.Destination;
import io.quorate.client.routing.RoutingClient;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.CreateTopic;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The broker library on real threads and sockets, with a host that misbehaves. */
@Timeout(120)
class EmbeddedBrokerTest {
    private interface OnLead {
        void run() throws IOException;
    }

    private record TestHost(OnLead onLead) implements Host {
        @Override
        public Set<PartitionId> open() {
            return Set.of();
        }

        @Override
        public void lead(Leadership leadership) throws IOException {
            leadership.reportRecovered();
            onLead.run();
        }

        @Override
        public void follow(PartitionState partition) {}

        @Override
        public void drop(PartitionId partition) {}
    }

    private final Address quorum = Ports.next();
    private final Address address = Ports.next();
    private final QuorateClient client = QuorateClient.builder(List.of(quorum))
            .timeout(Duration.ofMinutes(1))
            .build();
    private QuorateServer server;
    private QuorateBroker broker;

    @BeforeEach
    void startQuorum(@TempDir Path directory) {
        server = QuorateServer.start(ServerSettings.builder(1, new TreeMap<>(Map.of(1, quorum)), directory)
                .build());
    }

    @AfterEach
    void stop() {
        broker.close();
        client.close();
        server.close();
    }

    @Test
    void aCallbackThatThrowsStopsTheBrokerWhichIsThenFenced() {
        var diskFull = new IOException("No space left on device");
        start(() -> {
            throw diskFull;
        });
        createTopic();
        assertThatThrownBy(broker.stopped()::join)
                .cause()
                .isInstanceOf(HostFailedException.class)
                .hasMessageContaining("lead(")
                .hasCause(diskFull);
        awaitState(BrokerInfo.State.FENCED);
    }

    @Test
    void aCallbackThatBlocksHasTheBrokerFencedUntilItReturns() {
        var release = new CountDownLatch(1);
        start(() -> Uninterruptibles.awaitUninterruptibly(release));
        long offset = createTopic();
        awaitState(BrokerInfo.State.FENCED);
        assertThat(BrokerClient.describe(address, List.of("orders"), OptionalLong.of(offset), Duration.ofMinutes(1))
                        .getTopicsCount())
                .isEqualTo(1);

        release.countDown();
        awaitState(BrokerInfo.State.ACTIVE);
        assertThat(broker.stopped()).isNotDone();
    }

    @Test
    void aBlockedHostDoesNotKeepTheBrokerFromClosing() {
        var entered = new CompletableFuture<Void>();
        var release = new CountDownLatch(1);
        start(() -> {
            entered.complete(null);
            Uninterruptibles.awaitUninterruptibly(release);
        });
        createTopic();
        entered.join();
        broker.close();
        release.countDown();
        assertThat(broker.stopped().join()).isNull();
    }

    @Test
    void answersFromTheCachedAcls() {
        start(() -> {});
        assertThat(mayRead("User:alice")).isFalse();
        Acl acl = Acl.newBuilder()
                .setResourceType(Acl.ResourceType.TOPIC)
                .setName("ord")
                .setPattern(Acl.Pattern.PREFIXED)
                .setPrincipal("User:alice")
                .setHost("*")
                .setOperation(Acl.Operation.READ)
                .setPermission(Acl.Permission.ALLOW)
                .build();
        client.awaitBrokers(client.addAcls(List.of(acl)).join().getOffset()).join();
        assertThat(mayRead("User:alice")).isTrue();
        assertThat(mayRead("User:bob")).isFalse();

        broker.close();
        assertThat(mayRead("User:alice")).as("from ACLs that no longer change").isFalse();
    }

    @Test
    void aRoutingClientFindsTheKeysPartitionUntilItIsClosed() {
        start(() -> {});
        createTopic();
        Destination key = Destination.key("orders", "user-42".getBytes(StandardCharsets.UTF_8));
        var router = RoutingClient.builder(List.of(Ports.next(), address)).build();
        try (router) {
            assertThat(router.call(
                                    key,
                                    route -> CompletableFuture.completedFuture(
                                            route.partition() + " at " + route.address()))
                            .join())
                    .isEqualTo("4 at " + address);
        }
        assertThatThrownBy(router.call(key, CompletableFuture::completedFuture)::join)
                .cause()
                .isInstanceOf(QuorateException.class)
                .hasMessage("The client was closed.");
    }

    @Test
    void aRoutingClientRetriesEveryWayInWhichGrpcReportsADeadConnection() {
        start(() -> {});
        createTopic();
        var failures = new ArrayDeque<>(List.of(
                Status.UNKNOWN.withCause(new ClosedChannelException()),
                Status.INTERNAL.withCause(new IOException("Broken pipe")),
                Status.CANCELLED,
                Status.UNAVAILABLE,
                Status.UNKNOWN.withDescription("the server's own bug")));
        try (var router = RoutingClient.builder(List.of(address)).build()) {
            CompletableFuture<Object> call = router.call(
                    Destination.any("orders"),
                    route -> CompletableFuture.failedFuture(failures.remove().asRuntimeException()));

            assertThatThrownBy(call::join).hasMessageContaining("the server's own bug");
        }
    }

    private boolean mayRead(String principal) {
        return broker.allows(principal, "127.0.0.1", Acl.Operation.READ, Acl.ResourceType.TOPIC, "orders");
    }

    private void start(OnLead onLead) {
        broker = QuorateBroker.start(BrokerSettings.builder(1, address, List.of(quorum))
                .host(new TestHost(onLead))
                .callbackLimit(Duration.ofSeconds(1))
                .build());
        awaitState(BrokerInfo.State.ACTIVE);
    }

    @CanIgnoreReturnValue
    private long createTopic() {
        return client.blocking()
                .createTopic(CreateTopic.newBuilder()
                        .setName("orders")
                        .setPartitions(12)
                        .build())
                .getOffset();
    }

    private void awaitState(BrokerInfo.State state) {
        Awaitility.await()
                .forever()
                .until(() -> client.blocking().listBrokers(Freshness.LINEARIZABLE).getBrokersList().stream()
                        .anyMatch(info -> info.getState() == state));
    }
}
