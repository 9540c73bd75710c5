package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.quorate.broker.BrokerSettings;
import io.quorate.broker.QuorateBroker;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.Principal.Role;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import io.quorate.transport.tls.CertificateAuthority;
import io.quorate.transport.tls.CertificateRequest;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Three controllers and a broker in this process, under TLS, with the topics {@code orders} and {@code payroll}. */
final class SecureCluster implements AutoCloseable {
    final Path certs;
    final Address brokerAddress = Ports.next();
    final BlockingClient admin;

    private final SortedMap<Integer, Address> voters = new TreeMap<>();
    private final List<QuorateServer> controllers = new ArrayList<>();
    private final QuorateBroker broker;
    private final QuorateClient client;

    SecureCluster(Path directory) {
        certs = directory.resolve("certs");
        List.of(1, 2, 3).forEach(id -> voters.put(id, Ports.next()));
        for (int id : voters.keySet()) {
            controllers.add(QuorateServer.start(ServerSettings.builder(id, voters, directory.resolve("data-" + id))
                    .electionTimeout(Duration.ofSeconds(2))
                    .tls(issue("controller-" + id, Role.CONTROLLER))
                    .build()));
        }
        broker = QuorateBroker.start(BrokerSettings.builder(1, brokerAddress, List.copyOf(voters.values()))
                .tls(issue("broker-1", Role.BROKER))
                .build());
        client = connect(issue("root", Role.ADMIN));
        admin = client.blocking();
        Cluster.eventually(
                () -> assertThat(admin.listBrokers(Freshness.LINEARIZABLE).getBrokersList())
                        .anyMatch(listed -> listed.getState() == BrokerInfo.State.ACTIVE));
        List.of("orders", "payroll").forEach(this::createTopic);
    }

    void createTopic(String name) {
        admin.awaitBrokers(admin.createTopic(CreateTopic.newBuilder()
                        .setName(name)
                        .setReplicationFactor(1)
                        .putConfigs("app.owner", "somebody")
                        .build())
                .getOffset());
    }

    Tls issue(String name, Role role) {
        try {
            CertificateAuthority.openOrCreate(certs).issue(CertificateRequest.of(name, role), certs.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Tls.fromDirectory(certs.resolve(name));
    }

    QuorateClient connect(Tls tls) {
        return QuorateClient.builder(List.copyOf(voters.values()))
                .tls(tls)
                .timeout(Cluster.PATIENCE)
                .build();
    }

    Address leader() {
        return voters.get(admin.describeQuorum(Freshness.LINEARIZABLE).getLeaderId());
    }

    Address follower() {
        Address leader = leader();
        return voters.values().stream()
                .filter(address -> !address.equals(leader))
                .findFirst()
                .orElseThrow();
    }

    /** Allows it on that topic or, for null, on the cluster. */
    static Acl.Builder acl(String user, Acl.Operation operation, String topic) {
        return Acl.newBuilder()
                .setResourceType(topic == null ? Acl.ResourceType.CLUSTER : Acl.ResourceType.TOPIC)
                .setName(topic == null ? "kafka-cluster" : topic)
                .setPattern(Acl.Pattern.LITERAL)
                .setPrincipal("User:" + user)
                .setHost("*")
                .setOperation(operation)
                .setPermission(Acl.Permission.ALLOW);
    }

    void add(Acl.Builder acl) {
        admin.awaitBrokers(admin.addAcls(List.of(acl.build())).getOffset());
    }

    void removeAcls() {
        admin.awaitBrokers(
                admin.removeAcls(List.of(AclFilter.getDefaultInstance())).getOffset());
    }

    static <T extends Message> T parse(String text, Class<T> type) {
        try {
            return TextFormat.parse(text, type);
        } catch (TextFormat.ParseException e) {
            throw new AssertionError(text, e);
        }
    }

    @Override
    public void close() {
        client.close();
        broker.close();
        controllers.forEach(QuorateServer::close);
    }
}
