package io.quorate.proto;

import io.quorate.proto.api.NodeStatus;

/** Puts a controller's status into words. */
public final class NodeStatuses {
    private NodeStatuses() {}

    public static String whyLeaderless(NodeStatus status) {
        int voters = status.getControllersCount();
        if (voters == 0) {
            return "Controller %d has not yet heard from the quorum that it is to join.".formatted(status.getNodeId());
        }
        return status.hasHistory()
                ? "Controller %d is not in touch with a leader, which needs %d of the %d voters up and connected."
                        .formatted(status.getNodeId(), voters / 2 + 1, voters)
                : "Controller %d is waiting to found the quorum, which needs all %d voters up. Start the others."
                        .formatted(status.getNodeId(), voters);
    }
}
