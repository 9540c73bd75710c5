package io.quorate.monitor.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.quorate.transport.ConfigurationException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpPortTest {
    private static final HttpLimits FOUR_CONNECTIONS = new HttpLimits(4, Duration.ofHours(1), 1024);

    private final Queue<String> asked = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Page> slow = new CompletableFuture<>();
    private final List<AutoCloseable> opened = new ArrayList<>();
    private InetSocketAddress address;

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    void aGetIsAnsweredByItsDecodedPathAndAHeadWithoutTheBody() throws IOException {
        open(FOUR_CONNECTIONS);

        assertThat(rest(send("GET /a%20b?c=d HTTP/1.1\r\n\r\n")))
                .startsWith("HTTP/1.1 200 OK\r\n")
                .endsWith("\r\n\r\n/a b\n");
        assertThat(rest(send("HEAD /a HTTP/1.0\r\n\r\n")))
                .contains("content-length: 3\r\n")
                .endsWith("\r\n\r\n");
    }

    @Test
    void onlyAConnectionsFirstRequestIsServed() throws IOException {
        open(FOUR_CONNECTIONS);

        assertThat(rest(send("GET /1 HTTP/1.1\r\n\r\nGET /2 HTTP/1.1\r\n\r\n"))).endsWith("/1\n");
        assertThat(asked).containsExactly("/1");
    }

    @Test
    void badRequestsAreRefusedUnseenAndWithoutWaitingForTheirEnd() throws IOException {
        open(FOUR_CONNECTIONS);

        assertThat(status("GET /" + "a".repeat(5000))).contains("431");
        assertThat(status("GET / HTTP/1.1\r\nCookie: " + "a".repeat(5000))).contains("431");
        assertThat(status("GET / HTTP/1.1\r\nContent-Length: 1000000000\r\n\r\n"))
                .contains("413");
        assertThat(status("GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"))
                .contains("413");
        assertThat(status("POST / HTTP/1.1\r\n\r\n")).contains("405");
        assertThat(status("GET /%zz HTTP/1.1\r\n\r\n")).contains("400");
        assertThat(status("hello\r\n\r\n")).contains("400");
        assertThat(asked).isEmpty();
    }

    @Test
    void aBugInThePageIsAnErrorAndThePortGoesOn() throws IOException {
        open(FOUR_CONNECTIONS);

        assertThat(status("GET /bug HTTP/1.1\r\n\r\n")).contains("500");
        assertThat(status("GET / HTTP/1.1\r\n\r\n")).contains("200");
    }

    @Test
    void idleConnectionsMakeRoomForANewOneAndSpareOneThatAwaitsItsAnswer() throws IOException {
        open(FOUR_CONNECTIONS);
        Socket waiting = send("GET /slow HTTP/1.1\r\n\r\n");
        await().until(() -> asked.contains("/slow"));
        Socket oldestIdle = send("");
        for (int i = 0; i < 20; i++) {
            send("GET /never-finis");
        }

        assertThat(status("GET /probe HTTP/1.1\r\n\r\n")).contains("200");
        assertThat(rest(oldestIdle)).isEmpty();
        slow.complete(Page.text(Page.OK, "late"));
        assertThat(rest(waiting)).endsWith("late\n");
    }

    @Test
    void aConnectionThatTricklesItsRequestIsClosed() throws IOException {
        open(new HttpLimits(4, Duration.ofMillis(300), 1 << 20));
        Socket trickle = send("GET /");

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThatThrownBy(() -> trickle.getOutputStream().write('a'))
                                .isInstanceOf(IOException.class));
    }

    @Test
    void aPortInUseIsAConfigurationError() throws IOException {
        open(FOUR_CONNECTIONS);

        assertThatThrownBy(() -> HttpPort.open(address, null, FOUR_CONNECTIONS, (path, caller) -> slow))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(":" + address.getPort(), "in use", "--http");
    }

    @Test
    void closingFreesThePortAndEndsItsConnections() throws Exception {
        open(FOUR_CONNECTIONS);
        Socket waiting = send("GET /slow HTTP/1.1\r\n\r\n");
        await().until(() -> asked.contains("/slow"));

        opened.remove(0).close();

        assertThat(rest(waiting)).isEmpty();
        for (int again = 0; again < 50; again++) {
            HttpPort.open(address, null, FOUR_CONNECTIONS, (path, caller) -> slow)
                    .close();
        }
    }

    private void open(HttpLimits limits) throws IOException {
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = (InetSocketAddress) free.getLocalSocketAddress();
        }
        opened.add(HttpPort.open(address, null, limits, (target, caller) -> {
            String path = target.path();
            asked.add(path);
            return switch (path) {
                case "/slow" -> slow;
                case "/bug" -> throw new IllegalStateException("on purpose");
                default -> completedFuture(Page.text(Page.OK, path));
            };
        }));
    }

    private Socket send(String text) throws IOException {
        var socket = new Socket(address.getAddress(), address.getPort());
        opened.add(socket);
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    private String status(String request) throws IOException {
        return new BufferedReader(new InputStreamReader(send(request).getInputStream(), UTF_8)).readLine();
    }

    private static String rest(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
}
