package io.quorate.transport.grpc;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;

class GrpcListenerTest {
    @Test
    void aTakenPortIsReportedInPlainWords() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var loop = new EventLoop("listener")) {
            var socket = (InetSocketAddress) taken.getLocalSocketAddress();
            assertThatThrownBy(() -> GrpcListener.start(loop, socket, null, List.of(), List.of(), loop))
                    .hasMessageContaining(taken.getLocalPort() + ": Address already in use. Stop");
        }
    }
}
