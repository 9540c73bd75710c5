package io.quorate.jepsen.real;

import static com.google.common.base.Verify.verify;

import io.quorate.transport.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Free loopback ports from below the range that outgoing connections draw on, so that a restart finds its own free. */
final class Ports {
    /** Held for as long as this JVM lives, which keeps test runs beside it off the next thousand ports. */
    private static final ServerSocket CLAIM = claimBlock();

    private static final AtomicInteger NEXT = new AtomicInteger(CLAIM.getLocalPort() + 1);

    private Ports() {}

    static Address next() {
        return new Address("127.0.0.1", range(1));
    }

    /** The first of that many consecutive free ports. */
    static int range(int count) {
        while (true) {
            int first = NEXT.getAndAdd(count);
            if (IntStream.range(first, first + count).allMatch(Ports::isFree)) {
                return first;
            }
        }
    }

    private static ServerSocket claimBlock() {
        for (int first = 22_000; ; first += 1000) {
            try {
                return new ServerSocket(first, 1, InetAddress.getLoopbackAddress());
            } catch (IOException taken) {
                verify(first < 29_000, "No block of ports is free: %s", taken);
            }
        }
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
