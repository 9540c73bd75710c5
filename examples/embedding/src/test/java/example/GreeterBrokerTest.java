package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.quorate.broker.BrokerSettings;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.CreateTopic;
import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class GreeterBrokerTest {
    @TempDir
    Path directory;

    private final List<Process> started = new ArrayList<>();

    @Test
    void createsATopicAndFindsItInItsCache() throws Exception {
        Tls asBroker = certificate("broker");
        Tls asAdmin = certificate("admin");
        certificate("controller");
        Address controller = freeAddress();
        quorate("run controller --id 1 --tls-dir certs/controller --data-dir data --voters 1@" + controller);
        List<Address> quorum = List.of(controller);

        try (var program = new GreeterBroker(
                        BrokerSettings.builder(1, freeAddress(), quorum).tls(asBroker).build());
                var client = QuorateClient.builder(quorum)
                        .tls(asAdmin)
                        .timeout(Duration.ofMinutes(2))
                        .build()) {
            BlockingClient admin = client.blocking();
            while (admin.listBrokers(Freshness.LINEARIZABLE).getBrokersList().stream()
                    .noneMatch(broker -> broker.getState() == BrokerInfo.State.ACTIVE)) {
                Thread.sleep(50);
            }
            CreateTopic orders = CreateTopic.newBuilder()
                    .setName("orders")
                    .setPartitions(6)
                    .setReplicationFactor(1)
                    .build();
            admin.awaitBrokers(admin.createTopic(orders).getOffset());

            assertEquals("Hello, reader. Partitions: 6.", greet(program.greeterPort(), "reader"));
        }
        // slf4j-simple wrote this file, in its own format.
        String log = Files.readString(Path.of("target/greeter.log"));
        assertTrue(log.contains("INFO io.quorate.broker.QuorateBroker - Broker 1 is listening"), log);
        assertFalse(log.contains("WARN io.grpc"), log);
    }

    @AfterEach
    void stopProcesses() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private static String greet(int port, String name) {
        ManagedChannel channel =
                ManagedChannelBuilder.forAddress("localhost", port).usePlaintext().build();
        try {
            return GreeterGrpc.newBlockingStub(channel)
                    .greet(Visitor.newBuilder().setName(name).build())
                    .getText();
        } finally {
            channel.shutdownNow();
        }
    }

    private Tls certificate(String role) throws IOException, InterruptedException {
        assertEquals(0, quorate("certs create --dir certs --name " + role + " --role " + role).waitFor());
        return Tls.fromDirectory(directory.resolve("certs").resolve(role));
    }

    private Process quorate(String words) throws IOException {
        var command = new ArrayList<>(List.of(System.getProperty("quorate.launcher")));
        command.addAll(List.of(words.split(" ")));
        var builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("QUORATE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        Process process = builder.start();
        started.add(process);
        return process;
    }

    private static Address freeAddress() throws IOException {
        try (var socket = new ServerSocket(0)) {
            return new Address("127.0.0.1", socket.getLocalPort());
        }
    }
}
