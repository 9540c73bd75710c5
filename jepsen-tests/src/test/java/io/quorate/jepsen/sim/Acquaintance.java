package io.quorate.jepsen.sim;

import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.WatchUpdate;
import io.quorate.transport.Address;
import java.util.HashSet;
import java.util.Set;

/** The controllers that a broker or a client has been told of, as the network has seen it. */
final class Acquaintance {
    private final Set<String> dialled = new HashSet<>();
    private NodeStatus latest = NodeStatus.getDefaultInstance();

    void dialled(String host) {
        dialled.add(host);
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
        return latest.hasHistory()
                ? latest.getControllersMap().values().stream()
                        .allMatch(
                                address -> hosts.contains(Address.parse(address).host()))
                : !dialled.isEmpty() && hosts.containsAll(dialled);
    }
}
