package io.quorate.cli.admin;

import io.quorate.cli.console.Table;
import io.quorate.cli.console.Text;
import io.quorate.metadata.Words;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.TopicInfo;
import java.io.PrintWriter;
import java.util.List;
import java.util.TreeMap;

/** The tables and lines that several commands print. */
final class Views {
    private Views() {}

    static void brokers(List<BrokerInfo> brokers, PrintWriter out) {
        var table = new Table("BROKER", "ADDRESS", "RACK", "STATE", "EPOCH", "CORDONED").omitIfEmpty("CORDONED");
        for (BrokerInfo broker : brokers) {
            table.add(
                    broker.getId(),
                    broker.getAddress(),
                    broker.getRack(),
                    broker.getState(),
                    broker.getEpoch(),
                    broker.getCordoned() ? "yes" : "");
        }
        table.print(out);
    }

    static void topic(TopicInfo topic, PrintWriter out) {
        out.println(Text.escape("Topic " + topic.getName() + " (id " + topic.getId() + "), "
                + Words.count(topic.getPartitionsCount(), "partition") + ", changed at offset " + topic.getChangedAt()
                + (topic.getProtected() ? ", protected" : "")));
        new TreeMap<>(topic.getConfigsMap())
                .forEach((key, value) -> out.println(Text.escape("  " + key + "=" + value)));
        var table = new PartitionTable();
        topic.getPartitionsList().forEach(table::add);
        table.print(out);
        out.println();
    }

    static Table acls(List<Acl> acls) {
        var table = new Table("RESOURCE", "NAME", "PATTERN", "PRINCIPAL", "HOST", "OPERATION", "PERMISSION");
        for (Acl acl : acls) {
            table.add(
                    acl.getResourceType(),
                    acl.getName(),
                    acl.getPattern(),
                    acl.getPrincipal(),
                    acl.getHost(),
                    acl.getOperation(),
                    acl.getPermission());
        }
        return table;
    }

    /** Ends a command's output with what it came to, and the offset at which that holds. */
    static void conclude(String conclusion, long offset, PrintWriter out) {
        out.println(Text.escape(conclusion) + " at offset " + offset + ".");
    }
}
