package io.quorate.client.core;

import io.quorate.proto.api.NodeStatus;

/** Which controller a stream would best be attached to. It makes do with any other while it looks. */
public enum Preference {
    LEADER,
    FOLLOWER,
    /** Any of the addresses that the client was given, and no others. */
    NAMED;

    static final int OUT_OF_TOUCH = 0;
    static final int SERVICEABLE = 1;
    static final int BEST = 2;

    int rank(NodeStatus status) {
        if (!status.getCurrent()) {
            return OUT_OF_TOUCH;
        }
        boolean leads = status.getLeaderId() == status.getNodeId();
        return this == NAMED || leads == (this == LEADER) ? BEST : SERVICEABLE;
    }
}
