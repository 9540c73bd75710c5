package io.quorate.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.Metrics;
import io.quorate.broker.BrokerSettings;
import io.quorate.broker.QuorateBroker;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import io.quorate.transport.ConfigurationException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The states that a node's process passes through too quickly, or too seldom, to be caught from outside. */
class MonitorTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Address http;
    private Address quorum;

    @TempDir
    Path directory;

    @BeforeEach
    void pickPorts() throws IOException {
        http = freeAddress();
        quorum = freeAddress();
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @Test
    void aNodeThatIsStillStartingIsLiveAndNotReady() throws Exception {
        monitor(Duration.ofMinutes(1));

        assertThat(get("/livez")).isEqualTo("200 ok\n");
        assertThat(get("/readyz")).isEqualTo("503 The node is starting.\n");
        assertThat(get("/metrics"))
                .contains("\nquorate_responsive 0.0\n", "\njvm_memory_used_bytes{")
                .doesNotContain("quorate_offset");
        assertThat(get("/")).startsWith("200").contains("/metrics", "/livez", "/readyz");
        assertThat(get("/other")).startsWith("404");
        assertThat(Metrics.globalRegistry.getRegistries()).isEmpty();
    }

    @Test
    void aNodeWhoseThreadHangsIsNotLiveAndShowsNoOldValuesUntilItWakes() throws Exception {
        QuorateServer server = controller();
        monitor(Duration.ofMillis(300)).watch(server);
        eventually(() -> assertThat(get("/metrics")).contains("\nquorate_role{role=\"leader\"} 1.0\n"));

        var wake = new CountDownLatch(1);
        opened.push(wake::countDown);
        hang(server, wake);

        assertThat(get("/livez")).isEqualTo("503 The node has not answered for 300 ms.\n");
        assertThat(get("/readyz")).isEqualTo("503 The node has not answered for 300 ms.\n");
        assertThat(get("/metrics")).contains("\nquorate_responsive 0.0\n").doesNotContain("quorate_role{");

        wake.countDown();
        eventually(() -> assertThat(get("/readyz")).isEqualTo("200 ok\n"));
        eventually(() -> assertThat(get("/metrics")).contains("\nquorate_responsive 1.0\n", "quorate_role{"));
    }

    @Test
    void aNodeThatHasStoppedIsNotLive() throws Exception {
        QuorateServer server = controller();
        monitor(Duration.ofSeconds(5)).watch(server);
        eventually(() -> assertThat(get("/livez")).isEqualTo("200 ok\n"));

        opened.remove(server);
        server.close();

        eventually(() -> assertThat(get("/livez")).isEqualTo("503 The node has stopped.\n"));
        assertThat(get("/readyz")).isEqualTo("503 The node has stopped.\n");
    }

    @Test
    void aBrokerIsReadyOnlyOnceItIsActive() throws Exception {
        var broker = QuorateBroker.start(
                BrokerSettings.builder(1, freeAddress(), List.of(quorum)).build());
        opened.push(broker);
        monitor(Duration.ofMinutes(1)).watch(broker);

        assertThat(get("/livez")).isEqualTo("200 ok\n");
        assertThat(get("/readyz")).startsWith("503").contains("not yet registered");

        controller();
        eventually(() -> assertThat(get("/readyz")).isEqualTo("200 ok\n"));
        assertThat(get("/metrics")).contains("\nquorate_brokers{state=\"active\"} 1.0\n");
    }

    @Test
    void withoutTlsItRefusesToListenBeyondLoopback() {
        var everywhere = new MonitorSettings(new Address("0.0.0.0", http.port()), null, false, true);

        assertThatThrownBy(() -> Monitor.start(everywhere))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("--insecure");
    }

    /** A callback runs on the node's thread unless the answer is there already, so this tries until one does. */
    private static void hang(QuorateServer server, CountDownLatch wake) {
        Thread test = Thread.currentThread();
        var hung = new AtomicBoolean();
        Awaitility.await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> {
            var _ = server.vitals().thenRun(() -> {
                if (!Thread.currentThread().equals(test)) {
                    hung.set(true);
                    Uninterruptibles.awaitUninterruptibly(wake);
                }
            });
            return hung.get();
        });
    }

    private Monitor monitor(Duration patience) {
        var monitor = new Monitor(new MonitorSettings(http, null, false, false), patience);
        opened.push(monitor);
        return monitor;
    }

    /** It is closed last, so that a broker can hand over. */
    private QuorateServer controller() {
        var server = QuorateServer.start(ServerSettings.builder(1, ImmutableSortedMap.of(1, quorum), directory)
                .build());
        opened.addLast(server);
        return server;
    }

    private String get(String path) throws Exception {
        HttpResponse<String> response = HTTP.send(
                HttpRequest.newBuilder(URI.create("http://" + http + path)).build(),
                HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }

    private static void eventually(ThrowingRunnable assertion) {
        Awaitility.await().atMost(Duration.ofMinutes(1)).untilAsserted(assertion);
    }

    private static Address freeAddress() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new Address("127.0.0.1", socket.getLocalPort());
        }
    }
}
