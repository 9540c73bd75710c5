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

/** Which node listens where. Ids count from 1, for controllers and for brokers. */
record Layout(SortedMap<Integer, Address> controllers, SortedMap<Integer, Address> brokers) {
    private static final int PORTS_PER_KIND = 100;
    private static final int LAST_PORT = 65_535;

    static Layout of(int controllers, int brokers, int port) {
        Voters.checkSize(controllers);
        checkArgument(brokers >= 0 && brokers <= PORTS_PER_KIND, "--brokers must be between 0 and %s.", PORTS_PER_KIND);
        int highest = LAST_PORT + 1 - (brokers == 0 ? controllers : PORTS_PER_KIND + brokers);
        checkArgument(
                port >= 1 && port <= highest, "--port must be between 1 and %s, to leave room for all nodes.", highest);
        return new Layout(from(port, controllers), from(port + PORTS_PER_KIND, brokers));
    }

    private static SortedMap<Integer, Address> from(int port, int count) {
        SortedMap<Integer, Address> addresses = new TreeMap<>();
        for (int id = 1; id <= count; id++) {
            addresses.put(id, new Address("127.0.0.1", port + id - 1));
        }
        return addresses;
    }

    AddressList quorum() {
        return new AddressList(List.copyOf(controllers.values()));
    }

    /** Found later, a taken port could mean that we had configured somebody else's cluster. */
    void checkPortsAreFree() {
        for (Address address : Iterables.concat(controllers.values(), brokers.values())) {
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
