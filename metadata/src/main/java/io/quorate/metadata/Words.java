package io.quorate.metadata;

import io.quorate.proto.api.Acl;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.ConfigValue;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.PastChange;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.TopicInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Metadata in words for people. Users' text is left as it is, for whoever shows it to escape. */
public final class Words {
    private Words() {}

    /** Such as "1 topic" or "2,000 topics". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Such as "1,2,3", which options read back. */
    public static String commas(List<?> items) {
        return items.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    public static String nodeOrNone(int id) {
        return id < 0 ? "none" : Integer.toString(id);
    }

    public static String of(PlanGoal goal) {
        List<String> parts = new ArrayList<>();
        if (goal.getDrainCount() > 0) {
            parts.add("drain broker " + commas(goal.getDrainList()));
        }
        if (goal.getRebalance()) {
            parts.add("rebalance");
        }
        if (goal.getFactorsCount() > 0) {
            parts.add("change the replication factor of " + count(goal.getFactorsCount(), "topic"));
        }
        return parts.isEmpty() ? "change some topics" : String.join(" and ", parts);
    }

    public static String of(Change change) {
        return switch (change.getValueCase()) {
            case TOPIC_INFO -> change.getTopic() + ": " + of(change.getTopicInfo());
            case PARTITION -> change.getTopic() + " " + of(change.getPartition());
            case CONFIG -> ownerOf(change.getConfig()) + ": " + of(change.getConfig());
            case BROKER -> of(change.getBroker());
            case ACL -> of(change.getAcl());
            case VALUE_NOT_SET -> change.getTopic();
        };
    }

    public static String of(PastChange.Value value) {
        return switch (value.getValueCase()) {
            case TOPIC -> of(value.getTopic());
            case PARTITION -> of(value.getPartition());
            case CONFIG -> of(value.getConfig());
            case BROKER -> of(value.getBroker());
            case ACL -> of(value.getAcl());
            case VALUE_NOT_SET -> "";
        };
    }

    private static String of(TopicInfo topic) {
        int partitions = topic.getPartitionsCount();
        return (partitions == 0 ? "" : count(partitions, "partition") + ", ") + "id " + topic.getId()
                + (topic.getProtected() ? ", protected" : "");
    }

    private static String of(PartitionInfo partition) {
        return partition.getIndex() + ": leader " + nodeOrNone(partition.getLeader()) + ", epoch "
                + partition.getLeaderEpoch()
                + brokers("replicas", partition.getReplicasList()) + brokers("isr", partition.getIsrList())
                + brokers("eligible", partition.getEligibleList())
                + brokers("adding", partition.getAddingList()) + brokers("removing", partition.getRemovingList())
                + (partition.getRecovering() ? ", recovering" : "");
    }

    private static String of(ConfigValue config) {
        return config.getKey() + (config.hasValue() ? "=" + config.getValue() : " is unset");
    }

    private static String of(BrokerInfo broker) {
        return "broker " + broker.getId() + ": " + broker.getAddress() + ", epoch " + broker.getEpoch()
                + (broker.getRack().isEmpty() ? "" : ", rack " + broker.getRack()) + ", " + broker.getState()
                + (broker.getCordoned() ? ", cordoned" : "");
    }

    private static String of(Acl acl) {
        return "%s %s to %s %s %s (%s) from %s"
                .formatted(
                        acl.getPermission(),
                        acl.getPrincipal(),
                        acl.getOperation(),
                        acl.getResourceType(),
                        acl.getName(),
                        acl.getPattern(),
                        acl.getHost());
    }

    private static String ownerOf(ConfigValue config) {
        ConfigResource resource = config.getResource();
        return (resource.getType().name().toLowerCase(Locale.ROOT) + " " + resource.getName()).strip();
    }

    private static String brokers(String label, List<Integer> ids) {
        return ids.isEmpty() ? "" : ", " + label + " " + commas(ids);
    }
}
