package io.quorate.jepsen.sim;

import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.WatchUpdate;
import io.quorate.transport.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The controllers that a broker or a client has been told of, as the network has seen it. */
final class Acquaintance {
    private final Set<String> everListed = new HashSet<>();
    private List<Address> named = List.of();
    private NodeStatus latest = NodeStatus.getDefaultInstance();
    boolean readsOnlyFromNamed;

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
            if (readsOnlyFromNamed) {
                everListed.addAll(status.getControllersMap().values());
            }
            latest = status;
        }
    }

    /** Whether it cannot be served without those hosts. A reader that keeps to its named controllers does so until it has seen them all leave. */
    boolean dependsOn(Set<String> hosts) {
        boolean tiedToNamed =
                readsOnlyFromNamed && !named.stream().map(Address::toString).allMatch(this::sawLeave);
        Stream<Address> learned = tiedToNamed
                ? Stream.empty()
                : latest.getControllersMap().values().stream().map(Address::parse);
        return Stream.concat(named.stream(), learned).allMatch(address -> hosts.contains(address.host()));
    }

    /** An address that was never listed could be an alias of one that still is. */
    private boolean sawLeave(String address) {
        return everListed.contains(address) && !latest.getControllersMap().containsValue(address);
    }
}
