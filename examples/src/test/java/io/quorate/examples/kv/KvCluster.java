package io.quorate.examples.kv;

import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.Principal.Role;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import io.quorate.transport.tls.CertificateAuthority;
import io.quorate.transport.tls.CertificateRequest;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** A quorum in this process, and each broker in a process of its own. */
final class KvCluster implements AutoCloseable {
    static final int BROKERS = 4;

    final List<Address> brokers = new ArrayList<>();
    final QuorateClient admin;
    private final Path directory;
    private final boolean secure;
    private final Address quorum;
    private final QuorateServer controller;
    private final Map<Integer, Process> processes = new HashMap<>();

    // Below the range that outgoing connections draw on, so that a restarted broker finds its port free.
    private int nextPort = 30_000 + (int) (ProcessHandle.current().pid() % 200) * 10;

    KvCluster(Path directory, boolean secure) {
        this.secure = secure;
        this.directory = directory;
        quorum = freeAddress();
        controller = QuorateServer.start(
                ServerSettings.builder(1, new TreeMap<>(Map.of(1, quorum)), directory.resolve("quorum"))
                        .tls(issue("controller", Role.CONTROLLER))
                        .build());
        admin = QuorateClient.builder(List.of(quorum))
                .tls(issue("root", Role.ADMIN))
                .timeout(Duration.ofMinutes(1))
                .build();
        while (brokers.size() < BROKERS) {
            brokers.add(freeAddress());
        }
    }

    /** Null unless the cluster is secure. */
    Tls issue(String name, Role role) {
        if (!secure) {
            return null;
        }
        try {
            CertificateAuthority.openOrCreate(directory).issue(CertificateRequest.of(name, role), tlsDir(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Tls.fromDirectory(tlsDir(name));
    }

    private Path tlsDir(String name) {
        return directory.resolve("tls-" + name);
    }

    private Address freeAddress() {
        try (var socket = new ServerSocket(nextPort++, 1, InetAddress.getLoopbackAddress())) {
            return new Address("127.0.0.1", socket.getLocalPort());
        } catch (IOException taken) {
            return freeAddress();
        }
    }

    /** Starts the brokers, and waits until these new processes are active. */
    void start(int... ids) throws IOException {
        long before = admin.blocking().listBrokers(Freshness.LINEARIZABLE).getOffset();
        for (int id : ids) {
            var command = List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx128m",
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-Dquorate.log=INFO",
                    "-cp",
                    System.getProperty("java.class.path"),
                    KvServer.class.getName(),
                    String.valueOf(id),
                    brokers.get(id - 1).toString(),
                    quorum.toString(),
                    directory.resolve("broker" + id).toString());
            var log = ProcessBuilder.Redirect.appendTo(
                    directory.resolve("broker" + id + ".log").toFile());
            var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log);
            issue("broker" + id, Role.BROKER);
            builder.environment()
                    .put("QUORATE_TLS_DIR", secure ? tlsDir("broker" + id).toString() : "");
            processes.put(id, builder.start());
        }
        await(
                "brokers are active",
                () -> ids.length
                        == admin.blocking().listBrokers(Freshness.LINEARIZABLE).getBrokersList().stream()
                                .filter(broker ->
                                        broker.getEpoch() > before && broker.getState() == BrokerInfo.State.ACTIVE)
                                .count());
    }

    /** SIGKILL. */
    void kill(int id) {
        processes.remove(id).destroyForcibly().onExit().join();
    }

    /** SIGTERM. */
    void stop(int id) {
        Process process = processes.remove(id);
        process.destroy();
        process.onExit().join();
    }

    List<PartitionInfo> partitions(String topic) {
        return admin.blocking()
                .describeTopics(List.of(topic), Freshness.LINEARIZABLE)
                .getTopics(0)
                .getPartitionsList();
    }

    static void await(String what, Callable<Boolean> condition) {
        Awaitility.await(what).atMost(Duration.ofMinutes(2)).until(condition);
    }

    @Override
    public void close() {
        List.copyOf(processes.keySet()).forEach(this::kill);
        admin.close();
        controller.close();
    }
}
