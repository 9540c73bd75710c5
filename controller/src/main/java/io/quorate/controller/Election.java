package io.quorate.controller;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.Reason;

/** The elections that no change of a broker's state calls for. */
enum Election {
    /** Hands a partition back to its first replica. */
    PREFERRED(Reason.PREFERRED_LEADER_NOT_AVAILABLE),
    /** Gives a leaderless partition a leader, even one that lacks data. */
    UNCLEAN(Reason.ELIGIBLE_LEADERS_NOT_AVAILABLE);

    final Reason failure;

    Election(Reason failure) {
        this.failure = failure;
    }

    boolean isNeeded(Partition partition) {
        return this == PREFERRED
                ? partition.leader() != partition.replicas().get(0)
                : partition.leader() == Partition.NO_LEADER;
    }

    /** Returns the winner or, having changed nothing, {@link Partition#NO_LEADER}. */
    @CanIgnoreReturnValue
    int hold(PartitionChanges changes, Topic topic, int index) {
        PartitionEdit edit = changes.edit(topic, index);
        Partition next = (this == PREFERRED ? edit.preferringFirstReplica() : edit.allowingDataLoss()).settle();
        if (isNeeded(next)) {
            return Partition.NO_LEADER;
        }
        changes.log(topic, index, next);
        return next.leader();
    }
}
