package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Controllers on real sockets that know each other by names, which come late and move. */
@Timeout(120)
class HostNamesTest {
    private static final SortedMap<Integer, Address> VOTERS = new TreeMap<>(Map.of(
            1, new Address("one.test", 9190), 2, new Address("two.test", 9190), 3, new Address("three.test", 9190)));

    private final FakeNames names = new FakeNames();
    private final Map<Integer, QuorateServer> servers = new HashMap<>();

    @TempDir
    Path directory;

    @AfterEach
    void close() {
        servers.values().forEach(QuorateServer::close);
        names.close();
    }

    @Test
    void g4_aNameThatResolvesLateOrMovesIsLookedUpAgain() {
        names.point("one.test", start(1));
        names.point("two.test", start(2));
        Address third = start(3);
        eventually(() -> assertThat(names.failedLookups("three.test")).isGreaterThan(4));
        assertThat(servers.get(3).whyNotReady().join()).isPresent();

        names.point("three.test", third);
        awaitReady();

        servers.remove(3).close();
        names.point("three.test", start(3));
        awaitReady();
    }

    /** At an address that nobody has used yet. */
    private Address start(int id) {
        Address listen = Ports.next();
        servers.put(
                id,
                QuorateServer.start(ServerSettings.builder(id, VOTERS, directory.resolve("controller" + id))
                        .listen(listen)
                        .build()));
        return listen;
    }

    /** A link carries messages one way, so a node is ready only if the others have reached it. */
    private void awaitReady() {
        for (QuorateServer server : servers.values()) {
            eventually(() -> assertThat(server.whyNotReady().join()).isEmpty());
        }
    }
}
