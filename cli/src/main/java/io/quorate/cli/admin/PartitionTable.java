package io.quorate.cli.admin;

import io.quorate.cli.console.Table;
import io.quorate.metadata.Words;
import io.quorate.proto.api.PartitionInfo;
import java.io.PrintWriter;

/** Partitions for people, without the columns that none of them needs. */
final class PartitionTable {
    private final Table table = new Table(
                    "TOPIC",
                    "PARTITION",
                    "LEADER",
                    "EPOCH",
                    "REPLICAS",
                    "ISR",
                    "ELIGIBLE",
                    "ADDING",
                    "REMOVING",
                    "RECOVERING")
            .omitIfEmpty("TOPIC", "ELIGIBLE", "ADDING", "REMOVING", "RECOVERING");

    /** For a table that stands under its topic's name. */
    void add(PartitionInfo partition) {
        add("", partition);
    }

    void add(String topic, PartitionInfo partition) {
        table.add(
                topic,
                partition.getIndex(),
                Words.nodeOrNone(partition.getLeader()),
                partition.getLeaderEpoch(),
                partition.getReplicasList(),
                partition.getIsrList(),
                partition.getEligibleList(),
                partition.getAddingList(),
                partition.getRemovingList(),
                partition.getRecovering() ? "yes" : "");
    }

    void print(PrintWriter out) {
        table.print(out);
    }
}
