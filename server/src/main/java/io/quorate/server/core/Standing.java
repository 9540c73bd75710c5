package io.quorate.server.core;

import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.History;

/**
 * A node's place in the quorum and its committed image, at one moment.
 *
 * @param history empty until the quorum is founded
 * @param leaderId -1 if none is known
 * @param leaderKafkaAddress empty if it is not known
 * @param inOffice whether this node leads, and its image holds all that its predecessors committed
 */
public record Standing(
        History history,
        int nodeId,
        long term,
        int leaderId,
        String leaderKafkaAddress,
        boolean inOffice,
        MetadataImage image) {
    boolean isSameAs(Standing other) {
        return image.offset() == other.image.offset()
                && term == other.term
                && leaderId == other.leaderId
                && inOffice == other.inOffice
                && leaderKafkaAddress.equals(other.leaderKafkaAddress)
                && history.equals(other.history);
    }
}
