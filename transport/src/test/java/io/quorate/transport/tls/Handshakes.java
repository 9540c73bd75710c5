package io.quorate.transport.tls;

import io.quorate.proto.api.Principal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;

final class Handshakes {
    private Handshakes() {}

    /** Connects over loopback, and returns whom the server takes the client for. */
    static Principal between(SSLContext client, SSLContext server) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var listener = (SSLServerSocket) server.getServerSocketFactory().createServerSocket(0, 1, loopback)) {
            listener.setNeedClientAuth(true);
            var seen = CompletableFuture.supplyAsync(() -> {
                try (var accepted = (SSLSocket) listener.accept()) {
                    accepted.startHandshake();
                    return Tls.principalOf(accepted.getSession(), "");
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            try (var socket = (SSLSocket) client.getSocketFactory().createSocket(loopback, listener.getLocalPort())) {
                socket.startHandshake();
                return seen.join();
            }
        }
    }
}
