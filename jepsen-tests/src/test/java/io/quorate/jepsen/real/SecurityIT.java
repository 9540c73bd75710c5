package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.BrokerClient;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.Principal.Role;
import io.quorate.transport.tls.CertificateAuthority;
import io.quorate.transport.tls.CertificateRequest;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A cluster under TLS and write load, whose certificates are mounted and replaced as Kubernetes does it. */
class SecurityIT extends ClusterTest {
    private static final String SECRET = "hunter2";
    private static final Map<String, Role> ROLES = Map.of(
            "c1", Role.CONTROLLER, "c2", Role.CONTROLLER, "c3", Role.CONTROLLER, "b1", Role.BROKER, "root", Role.ADMIN);

    private Tls adminTls;
    private WriteLoad load;
    private int rounds;

    @Test
    void losesNoWriteThroughAnExpiredCertificateAndAChangeOfCa() throws IOException {
        for (String name : ROLES.keySet()) {
            mount(request(name), "old", "old");
        }
        adminTls = Tls.fromDirectory(mountOf("root"));
        cluster = new Cluster(directory, 3, client -> client.tls(adminTls));
        cluster.controllerExtras = id -> List.of("--tls-dir", mountOf("c" + id));
        cluster.brokerExtras = id -> List.of("--tls-dir", mountOf("b1"));
        cluster.startControllers();
        cluster.startBroker(1);
        load = new WriteLoad(cluster);
        awaitAllWell();
        cluster.admin.createTopic(CreateTopic.newBuilder()
                .setName("orders")
                .setReplicationFactor(1)
                .build());

        useTheCommands();
        letTheLeadersCertificateExpire();
        replaceTheCa();

        load.stop();
        load.audit();
        assertThat(nodes())
                .allMatch(Command::isRunning)
                .allSatisfy(node -> assertThat(node.stderr()).doesNotContain(SECRET, "PRIVATE KEY", "Exception"));
    }

    private void useTheCommands() throws IOException {
        Path root = mountOf("root");
        Path old = directory.resolve("old");
        cluster.run("certs", "create", "--dir", old, "--name", "alice").succeeds();
        Command set = cluster.ask("config set cluster ssl.key.password=" + SECRET + " --json --tls-dir", root);
        assertThat(set.succeeds().stdout() + set.stderr()).doesNotContain(SECRET);
        Command get = cluster.runProgram(
                "env",
                "QUORATE_TLS_DIR=" + root,
                Command.LAUNCHER,
                "config",
                "get",
                "cluster",
                "--quorum",
                cluster.quorum());
        assertThat(get.succeeds().stdout()).contains("[hidden]").doesNotContain(SECRET);
        cluster.ask("metadata orders --broker", cluster.brokerAddress(1), "--tls-dir", old.resolve("alice"))
                .fails(1, "TOPIC_AUTHORIZATION_FAILED", "User:alice");
        cluster.ask("topic list").fails(2, "AUTHENTICATION_FAILED", "--tls-dir");

        Path expired = directory.resolve("expired");
        Instant end = authority("old").issue(request("root").until(Instant.now().minusSeconds(60)), expired);
        cluster.ask("topic list --tls-dir", expired).fails(2, "tls.crt expired at " + end);
    }

    private void letTheLeadersCertificateExpire() throws IOException {
        int id = cluster.leader();
        Command node = cluster.controller(id);
        Instant end = mount(request("c" + id).until(Instant.now().plusSeconds(5)), "old", "old");
        eventually(() -> assertThat(node.stderr()).contains("tls.crt expired at " + end));
        cluster.run("topic", "list", "--quorum", cluster.controllerAddress(id), "--tls-dir", mountOf("root"))
                .fails(2, "AUTHENTICATION_FAILED", "expired at " + end);
        load.awaitProgress();

        mount(request("c" + id), "old", "old");
        awaitAllWell();
    }

    private void replaceTheCa() throws IOException {
        rotate("old", "old", "new");
        rotate("new", "old", "new");
        rotate("new", "new");
        eventually(() -> assertThat(nodes())
                .anyMatch(node -> node.stderr().matches("(?s).*Closed the connection[^\n]*not signed by.*")));
        awaitAllWell();

        Path former = directory.resolve("former");
        authority("old").issue(request("root"), former);
        Files.writeString(former.resolve("ca.crt"), bundle("old", "new"));
        cluster.ask("topic list --tls-dir", former).fails(2, "AUTHENTICATION_FAILED", "does not trust");
    }

    private void rotate(String issuer, String... trusted) throws IOException {
        // A date of its own for each round, by which to tell that it has been taken up.
        Instant end = Instant.now().truncatedTo(DAYS).plus(100 + ++rounds, DAYS);
        for (String name : ROLES.keySet()) {
            mount(request(name).until(end), issuer, trusted);
        }
        eventually(() -> assertThat(nodes()).allMatch(node -> node.stderr().contains("valid until " + end)));
        eventually(() -> assertThat(adminTls.expiresAt()).isEqualTo(end));
        load.awaitProgress();
    }

    private void awaitAllWell() {
        load.awaitProgress();
        eventually(() -> assertThat(cluster.status().getMembersList()).allMatch(member -> member.getReachable()));
        eventually(() -> assertThat(BrokerClient.of(cluster.brokerAddress(1), Cluster.PATIENCE)
                        .tls(adminTls)
                        .describe(List.of(), OptionalLong.of(cluster.status().getOffset()))
                        .getBrokersList())
                .anyMatch(broker -> broker.getState() == BrokerInfo.State.ACTIVE));
    }

    private List<Command> nodes() {
        return Stream.concat(cluster.controllerIds().stream().map(cluster::controller), Stream.of(cluster.broker(1)))
                .toList();
    }

    private static CertificateRequest request(String name) {
        return CertificateRequest.of(name, ROLES.get(name));
    }

    private Path mountOf(String name) {
        return directory.resolve("mounts").resolve(name);
    }

    /** Writes a new version beside the last, and swaps the link that the three files go through. */
    private Instant mount(CertificateRequest request, String issuer, String... trusted) throws IOException {
        Path mount = Files.createDirectories(mountOf(request.name()));
        Path version = Files.createTempDirectory(mount, "..version");
        Instant end = authority(issuer).issue(request, version);
        Files.writeString(version.resolve("ca.crt"), bundle(trusted));
        Files.move(
                Files.createSymbolicLink(mount.resolve("..data_tmp"), version.getFileName()),
                mount.resolve("..data"),
                ATOMIC_MOVE);
        for (String file : List.of("tls.crt", "tls.key", "ca.crt")) {
            if (!Files.exists(mount.resolve(file))) {
                Files.createSymbolicLink(mount.resolve(file), Path.of("..data", file));
            }
        }
        return end;
    }

    private CertificateAuthority authority(String name) throws IOException {
        return CertificateAuthority.openOrCreate(directory.resolve(name));
    }

    private String bundle(String... authorities) throws IOException {
        var bundle = new StringBuilder();
        for (String name : authorities) {
            authority(name);
            bundle.append(Files.readString(directory.resolve(name).resolve("ca.crt")));
        }
        return bundle.toString();
    }
}
