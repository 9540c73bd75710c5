package io.quorate.jepsen.sim;

import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.WatchUpdate;
import io.quorate.transport.Address;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The controllers that a broker or a client has been told of, as the network has seen it. */
final class Acquaintance {
    private List<Address> named = List.of();
    private NodeStatus latest = NodeStatus.getDefaultInstance();

    /** Notes the addresses that it was started with, and returns them. */
    List<Address> given(List<Address> addresses) {
        named = addresses;
        return addresses;
    }

    void heard(Object message) {
        NodeStatus status = message instanceof Replies replies
                ? replies.getStatus()
                : message instanceof LogUpdate update
                        ? update.getStatus()
                        : message instanceof WatchUpdate update ? update.getStatus() : latest;
        if (status.hasHistory() && status.getControllersVersion() >= latest.getControllersVersion()) {
            latest = status;
        }
    }

    boolean knowsOnly(Set<String> hosts) {
        return Stream.concat(
                        named.stream(),
                        latest.getControllersMap().values().stream().map(Address::parse))
                .allMatch(address -> hosts.contains(address.host()));
    }
}
