package io.quorate.cli.dev;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.AddressList;
import io.quorate.raft.state.Voters;
import io.quorate.transport.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Which node listens where. Ids count from 1, but those of Kafka's brokers from 101, as they may not be a controller's.
 *
 * @param kafkaListeners where Kafka's brokers reach each controller, if the brokers are Kafka's
 */
record Layout(
        SortedMap<Integer, Address> controllers,
        SortedMap<Integer, Address> brokers,
        SortedMap<Integer, Address> dashboards,
        SortedMap<Integer, Address> kafkaListeners) {
    private static final int FIRST_KAFKA_ID = 101;
    private static final int DASHBOARD_PORTS = 200;
    private static final int KAFKA_PORTS = 300;
    private static final int PORTS_PER_KIND = 100;
    private static final int LAST_PORT = 65_535;

    static Layout of(int controllers, int brokers, int port, boolean kafka) {
        Voters.checkSize(controllers);
        checkArgument(brokers >= 0 && brokers <= PORTS_PER_KIND, "--brokers must be between 0 and %s.", PORTS_PER_KIND);
        int highest = LAST_PORT + 1 - (kafka ? KAFKA_PORTS : DASHBOARD_PORTS) - controllers;
        checkArgument(
                port >= 1 && port <= highest, "--port must be between 1 and %s, to leave room for all nodes.", highest);
        return new Layout(
                from(port, 1, controllers),
                from(port + PORTS_PER_KIND, kafka ? FIRST_KAFKA_ID : 1, brokers),
                from(port + DASHBOARD_PORTS, 1, controllers),
                from(port + KAFKA_PORTS, 1, kafka ? controllers : 0));
    }

    private static SortedMap<Integer, Address> from(int port, int firstId, int count) {
        SortedMap<Integer, Address> addresses = new TreeMap<>();
        for (int i = 0; i < count; i++) {
            addresses.put(firstId + i, new Address("127.0.0.1", port + i));
        }
        return addresses;
    }

    AddressList quorum() {
        return new AddressList(List.copyOf(controllers.values()));
    }

    /** Found later, a taken port could mean that we had configured somebody else's cluster. */
    void checkPortsAreFree() {
        for (Address address : Iterables.concat(
                controllers.values(), brokers.values(), dashboards.values(), kafkaListeners.values())) {
            try (var socket = new ServerSocket()) {
                socket.bind(new InetSocketAddress(address.host(), address.port()));
            } catch (IOException e) {
                throw CommandFailure.configuration(
                        "Cannot listen on %s: %s. Stop what is using it, or choose another --port."
                                .formatted(address, e.getMessage()));
            }
        }
    }
}
