package io.quorate.cli.admin;

import io.quorate.cli.console.Line;
import io.quorate.cli.console.Text;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.ConfigValue;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.cli.ImageMark;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A watch's batch as lines of output. */
final class ChangeLines {
    private static final String IMAGE = "IMAGE";

    private ChangeLines() {}

    static Stream<Line> of(ChangeBatch batch) {
        Stream<Line> changes = batch.getChangesList().stream()
                .map(change -> new Line(
                        change, text(change.getOffset(), change.getType().name(), details(change))));
        if (batch.getKind() != ChangeBatch.Kind.IMAGE) {
            return changes;
        }
        // Without the mark, a reader would keep what was deleted before the image.
        ImageMark mark = ImageMark.newBuilder()
                .setOffset(batch.getOffset())
                .setType(IMAGE)
                .setChanges(batch.getChangesCount())
                .build();
        String details = "all that exists, in " + Text.count(batch.getChangesCount(), "change");
        return Stream.concat(Stream.of(new Line(mark, text(batch.getOffset(), IMAGE, details))), changes);
    }

    private static String text(long offset, String type, String details) {
        return "%s  %-20s  %s".formatted(offset, type, details);
    }

    private static String details(Change change) {
        return switch (change.getValueCase()) {
            case TOPIC_INFO -> change.getTopic() + ": " + topic(change.getTopicInfo());
            case PARTITION -> change.getTopic() + " " + partition(change.getPartition());
            case CONFIG -> config(change.getConfig());
            case BROKER -> broker(change.getBroker());
            case ACL -> acl(change.getAcl());
            case VALUE_NOT_SET -> change.getTopic();
        };
    }

    private static String topic(TopicInfo topic) {
        int partitions = topic.getPartitionsCount();
        return (partitions == 0 ? "" : Text.count(partitions, "partition") + ", ") + "id " + topic.getId();
    }

    private static String partition(PartitionInfo partition) {
        return partition.getIndex() + ": leader " + Views.nodeOrNone(partition.getLeader())
                + ", epoch " + partition.getLeaderEpoch()
                + brokers("replicas", partition.getReplicasList())
                + brokers("isr", partition.getIsrList())
                + brokers("eligible", partition.getEligibleList())
                + brokers("adding", partition.getAddingList())
                + brokers("removing", partition.getRemovingList())
                + (partition.getRecovering() ? ", recovering" : "");
    }

    private static String brokers(String label, List<Integer> ids) {
        return ids.isEmpty() ? "" : ", " + label + " " + Text.commas(ids);
    }

    private static String config(ConfigValue config) {
        ConfigResource resource = config.getResource();
        String owner = (resource.getType().name().toLowerCase(Locale.ROOT) + " " + resource.getName()).strip();
        return owner + ": " + config.getKey() + (config.hasValue() ? "=" + config.getValue() : " is unset");
    }

    private static String broker(BrokerInfo broker) {
        return "broker " + broker.getId() + ": " + broker.getAddress() + ", epoch " + broker.getEpoch()
                + (broker.getRack().isEmpty() ? "" : ", rack " + broker.getRack()) + ", " + broker.getState();
    }

    private static String acl(Acl acl) {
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
}
