package io.quorate.broker.core;

import io.quorate.broker.host.PartitionId;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import java.util.OptionalLong;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether a start counts as clean. The quorum then trusts the broker to hold all that it held before, so the
 * state directory's word is not enough: the host's data may be on another disk, which has since been replaced.
 *
 * @param cleanEpoch the epoch under which the broker last stopped cleanly
 * @param held what the host listed
 */
record Restart(int brokerId, OptionalLong cleanEpoch, Set<PartitionId> held, boolean stateless) {
    private static final Logger LOG = LoggerFactory.getLogger(Restart.class);

    /** Whether the image is late enough to show every partition that the broker was in sync for when it stopped. */
    boolean canJudgeBy(MetadataImage image) {
        if (cleanEpoch.isEmpty() || stateless) {
            return true;
        }
        Broker last = image.broker(brokerId);
        long epoch = cleanEpoch.getAsLong();
        return image.offset() >= epoch && (last == null || last.epoch() != epoch || last.stopped());
    }

    /** The epoch to name in the registration, if any. */
    OptionalLong previousEpoch(MetadataImage image) {
        return cleanEpoch.isEmpty() || stateless || !hasLostData(image) ? cleanEpoch : OptionalLong.empty();
    }

    private boolean hasLostData(MetadataImage image) {
        for (Topic topic : image.topics()) {
            for (int index = 0; index < topic.partitionCount(); index++) {
                Partition partition = topic.partition(index);
                boolean trusted = partition.isr().contains(brokerId)
                        || partition.eligible().contains(brokerId);
                if (trusted && !held.contains(new PartitionId(topic.id(), index))) {
                    LOG.warn(
                            "The host lacks partition {} of '{}', so this start does not count as clean",
                            index,
                            topic.name());
                    return true;
                }
            }
        }
        return false;
    }
}
