package io.quorate.server.core.observe;

import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.QuorumStatus;
import java.util.Map;

/**
 * A node's state at one moment.
 *
 * @param quorum as this node sees it; only the leader knows its followers' lag
 * @param role this node's own
 * @param current it is in touch with a leader, and keeps up
 * @param image the committed one
 * @param brokerLags on the leader: by broker id, how many records each unfenced broker has yet to report as applied
 * @param queuedWrites calls that wait to be decided or forwarded
 * @param queuedReads reads that wait for the leader or for an offset
 * @param backlogBytes of log that is not yet both committed and synced
 * @param digestsDiffer at the last marker, some controller's image was not the same as another's
 */
public record Vitals(
        QuorumStatus quorum,
        QuorumStatus.Member.Role role,
        boolean current,
        MetadataImage image,
        Map<Integer, Long> brokerLags,
        int queuedWrites,
        int queuedReads,
        long backlogBytes,
        int openStreams,
        boolean digestsDiffer) {}
