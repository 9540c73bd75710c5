package io.quorate.metadata;

import java.util.Arrays;

/**
 * How many replicas each broker holds, how many of them are in sync and how many lead, and how many partitions are in
 * trouble or on the move. Only a fresh {@link #copy} is ever changed, and only before an image takes it.
 */
final class BrokerLoads {
    private int[] sortedIds;
    private int[] replicas;
    private int[] inSync;
    private int[] leaders;
    private int offline;
    private int underReplicated;
    private int moving;

    BrokerLoads() {
        this(new int[0], new int[0], new int[0], new int[0]);
    }

    private BrokerLoads(int[] sortedIds, int[] replicas, int[] inSync, int[] leaders) {
        this.sortedIds = sortedIds;
        this.replicas = replicas;
        this.inSync = inSync;
        this.leaders = leaders;
    }

    BrokerLoads copy() {
        var copy = new BrokerLoads(sortedIds, replicas.clone(), inSync.clone(), leaders.clone());
        copy.offline = offline;
        copy.underReplicated = underReplicated;
        copy.moving = moving;
        return copy;
    }

    int replicaCount(int brokerId) {
        return read(replicas, brokerId);
    }

    int inSyncCount(int brokerId) {
        return read(inSync, brokerId);
    }

    int leaderCount(int brokerId) {
        return read(leaders, brokerId);
    }

    int offlineCount() {
        return offline;
    }

    int underReplicatedCount() {
        return underReplicated;
    }

    int movingCount() {
        return moving;
    }

    void add(Partition partition) {
        count(partition, 1);
    }

    void remove(Partition partition) {
        count(partition, -1);
    }

    private int read(int[] counts, int brokerId) {
        int slot = Arrays.binarySearch(sortedIds, brokerId);
        return slot < 0 ? 0 : counts[slot];
    }

    private void count(Partition partition, int step) {
        offline += partition.leader() == Partition.NO_LEADER ? step : 0;
        underReplicated += partition.underReplicated() ? step : 0;
        moving += partition.moving() ? step : 0;
        for (int i = 0; i < partition.replicas().length(); i++) {
            int brokerId = partition.replicas().get(i);
            int slot = slotFor(brokerId);
            replicas[slot] += step;
            if (partition.isr().contains(brokerId)) {
                inSync[slot] += step;
            }
            if (brokerId == partition.leader()) {
                leaders[slot] += step;
            }
        }
    }

    private int slotFor(int brokerId) {
        int found = Arrays.binarySearch(sortedIds, brokerId);
        if (found >= 0) {
            return found;
        }
        int slot = -found - 1;
        sortedIds = inserted(sortedIds, slot, brokerId);
        replicas = inserted(replicas, slot, 0);
        inSync = inserted(inSync, slot, 0);
        leaders = inserted(leaders, slot, 0);
        return slot;
    }

    private static int[] inserted(int[] values, int slot, int value) {
        int[] longer = Arrays.copyOf(values, values.length + 1);
        System.arraycopy(values, slot, longer, slot + 1, values.length - slot);
        longer[slot] = value;
        return longer;
    }
}
