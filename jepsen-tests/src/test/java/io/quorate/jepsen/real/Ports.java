package io.quorate.jepsen.real;

import io.quorate.transport.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Free loopback ports from below the range that outgoing connections draw on, so that a restart finds its own free. */
final class Ports {
    private static final AtomicInteger NEXT =
            new AtomicInteger(22_000 + (int) (ProcessHandle.current().pid() % 8) * 1000);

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

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
