package io.quorate.controller;

import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.proto.log.Cause;
import org.jspecify.annotations.Nullable;

/** Returns partitions to their preferred leaders from time to time. A pass is not logged: a new leader starts anew. */
final class Rebalancing {
    private final int maxElections;
    private long lastPassMs;
    private Walk walk = new Walk();

    Rebalancing(int maxBatchRecords, long nowMs) {
        maxElections = Math.min(maxBatchRecords, Limits.MAX_ELECTIONS_PER_WRITE);
        lastPassMs = nowMs;
    }

    /** A step that finds nothing gives no batch, so an idle cluster's log stays still. The next call goes on. */
    Decision.@Nullable Append nextBatch(MetadataImage tip, long nowMs) {
        if (nowMs - lastPassMs < ClusterConfigs.rebalanceIntervalMs(tip) || !ClusterConfigs.rebalancesLeaders(tip)) {
            return null;
        }
        Records records = new Records();
        PartitionChanges changes = new PartitionChanges(tip, records);
        boolean over = walk.step(walk.topicsLeft(tip), () -> records.hasRoomForSweep(maxElections), (topic, index) -> {
            Partition partition = topic.partition(index);
            if (Election.PREFERRED.isNeeded(partition)
                    && partition.isr().contains(partition.replicas().get(0))) {
                Election.PREFERRED.hold(changes, topic, index);
            }
        });
        if (over) {
            walk = new Walk();
            lastPassMs = nowMs;
        }
        return records.isEmpty() ? null : records.append(Cause.LEADERS_REBALANCED);
    }
}
