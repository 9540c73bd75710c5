package io.quorate.broker.core;

import io.quorate.broker.host.PartitionId;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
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

    /**
     * A running broker meets a restored history as if it had restarted. Its last cache is newer than the backup, and shows
     * which partitions it has since dropped or fallen behind on. Nothing is owed for those that the cache lacks: they
     * were deleted on purpose.
     */
    static Restart ofRunning(
            int brokerId, @Nullable Broker self, MetadataImage last, MetadataImage restored, boolean stateless) {
        var held = new HashSet<PartitionId>();
        for (Topic topic : restored.topics()) {
            Topic known = last.topic(topic.id());
            for (int index = 0; index < topic.partitionCount(); index++) {
                if (isTrusted(topic.partition(index), brokerId)
                        && (known == null
                                || index >= known.partitionCount()
                                || isTrusted(known.partition(index), brokerId))) {
                    held.add(new PartitionId(topic.id(), index));
                }
            }
        }
        return new Restart(
                brokerId, self == null ? OptionalLong.empty() : OptionalLong.of(self.epoch()), held, stateless);
    }

    /** The backup may predate the broker's last restarts, so a clean start names whichever epoch the backup has. */
    OptionalLong previousEpochAfterRestore(MetadataImage restored) {
        Broker last = restored.broker(brokerId);
        return last != null && previousEpoch(restored).isPresent()
                ? OptionalLong.of(last.epoch())
                : OptionalLong.empty();
    }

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
                if (isTrusted(topic.partition(index), brokerId) && !held.contains(new PartitionId(topic.id(), index))) {
                    LOG.warn(
                            "The host lacks some or all of partition {} of '{}', so this start does not count as clean",
                            index,
                            topic.name());
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isTrusted(Partition partition, int brokerId) {
        return partition.isr().contains(brokerId) || partition.eligible().contains(brokerId);
    }
}
