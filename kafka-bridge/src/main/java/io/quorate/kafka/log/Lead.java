package io.quorate.kafka.log;

import io.quorate.server.core.Standing;
import io.quorate.transport.Address;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * What a fetch is told of the leader. It is the only way in which a broker learns who leads.
 *
 * @param error none if this node leads in the broker's epoch
 * @param address null if no leader is named
 */
record Lead(Errors error, int leaderId, int epoch, @Nullable Address address) {
    /** Never Kafka's own errors for a node that does not lead: on those, a broker asks the same node again for ever. */
    static Lead of(Standing node, int askedEpoch) {
        int term = Math.toIntExact(node.term());
        if (askedEpoch > term) {
            return new Lead(Errors.BROKER_NOT_AVAILABLE, -1, askedEpoch, null);
        }
        // A broker dies if it is named a leader that it has no address for.
        Address address = node.leaderKafkaAddress().isEmpty() ? null : Address.parse(node.leaderKafkaAddress());
        Errors error = askedEpoch < term
                ? Errors.FENCED_LEADER_EPOCH
                : node.leaderId() == node.nodeId() ? Errors.NONE : Errors.BROKER_NOT_AVAILABLE;
        return new Lead(error, address == null ? -1 : node.leaderId(), term, address);
    }

    boolean isHere() {
        return error == Errors.NONE;
    }

    Lead failing(Errors other) {
        return new Lead(other, leaderId, epoch, address);
    }
}
