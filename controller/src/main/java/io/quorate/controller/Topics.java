package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.base.CharMatcher;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicCreated;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionRecord;
import io.quorate.proto.log.RemoveTopicRecord;
import io.quorate.proto.log.TopicRecord;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Creates and deletes topics. */
final class Topics {
    private static final CharMatcher NAME_CHARS = Text.LETTERS_AND_DIGITS.or(CharMatcher.anyOf("._-"));

    /** What Kafka's brokers call the metadata log. */
    private static final String RESERVED_NAME = "__cluster_metadata";

    private final RandomGenerator random;

    Topics(RandomGenerator random) {
        this.random = random;
    }

    Decision create(MetadataImage tip, CreateTopic request) {
        String name = request.getName();
        requireValid(name);
        requireFree(tip, name);
        UUID id = Uuids.random(random);
        Uuid wireId = Uuids.toProto(id);
        Records records = new Records();
        records.add(MetadataRecord.newBuilder()
                .setTopic(TopicRecord.newBuilder().setName(name).setTopicId(wireId)));
        ConfigChanges.addForNewTopic(tip, name, request.getConfigsMap(), records);

        int factor = request.hasReplicationFactor()
                ? request.getReplicationFactor()
                : ClusterConfigs.defaultReplicationFactor(tip);
        int partitions = request.hasPartitions() ? request.getPartitions() : ClusterConfigs.defaultPartitions(tip);
        requireValidLayout(tip, partitions, factor);
        Placement placement = new Placement(tip, partitions, factor, random);
        for (int index = 0; index < partitions; index++) {
            records.add(MetadataRecord.newBuilder()
                    .setPartition(newPartition(tip, placement.next())
                            .setTopicId(wireId)
                            .setPartition(index)));
        }
        TopicCreated.Builder created = TopicCreated.newBuilder()
                .setId(Uuids.toText(id))
                .setPartitions(partitions)
                .setReplicationFactor(factor);
        return records.decision(
                Cause.TOPIC_CREATED,
                WriteResult.newBuilder().setTopicCreated(created).build());
    }

    static Decision delete(MetadataImage tip, DeleteTopic request) {
        if (!ClusterConfigs.allowsTopicDeletion(tip)) {
            throw new Refusal(
                    Reason.TOPIC_DELETION_DISABLED,
                    "Deleting topics is turned off. Set the cluster's delete.topic.enable to true first.");
        }
        Topic topic = switch (request.getTopicCase()) {
            case NAME -> Lookups.topic(tip, request.getName());
            case ID -> topicWithId(tip, request.getId());
            case TOPIC_NOT_SET -> throw new Refusal(Reason.INVALID_REQUEST, "No topic is named. Give a name or an id.");
        };
        Records records = new Records();
        records.add(MetadataRecord.newBuilder()
                .setRemoveTopic(RemoveTopicRecord.newBuilder().setTopicId(Uuids.toProto(topic.id()))));
        return records.append(Cause.TOPIC_DELETED);
    }

    private static Topic topicWithId(MetadataImage tip, String text) {
        UUID id = Uuids.parse(text);
        if (id == null) {
            throw new Refusal(
                    Reason.INVALID_REQUEST,
                    quote(text) + " is not a topic id. Give the 22 characters that describing the topic shows.");
        }
        Topic topic = tip.topic(id);
        if (topic == null) {
            throw new Refusal(
                    Reason.UNKNOWN_TOPIC_ID, "No topic has id " + quote(text) + ". List the topics to see their ids.");
        }
        return topic;
    }

    /** Nothing has been written to it yet, so every active replica is in sync. */
    private static PartitionRecord.Builder newPartition(MetadataImage tip, int[] replicas) {
        PartitionRecord.Builder partition = PartitionRecord.newBuilder();
        for (int replica : replicas) {
            partition.addReplicas(replica);
            if (Elections.isActive(tip, replica)) {
                partition.addIsr(replica);
            }
        }
        return partition.setLeader(partition.getIsr(0));
    }

    private static void requireValid(String name) {
        if (!Text.isMadeOf(NAME_CHARS, Limits.MAX_TOPIC_NAME_CHARS, name) || name.equals(".") || name.equals("..")) {
            throw new Refusal(
                    Reason.INVALID_TOPIC_EXCEPTION,
                    quote(name) + " is not a topic name. Use 1 to " + Limits.MAX_TOPIC_NAME_CHARS
                            + " of the characters a-z A-Z 0-9 . _ - and not just '.' or '..'.");
        }
        if (name.equals(RESERVED_NAME)) {
            throw new Refusal(Reason.INVALID_REQUEST, "The name " + quote(name) + " is reserved. Choose another.");
        }
    }

    private static void requireFree(MetadataImage tip, String name) {
        Topic other = tip.topicCollidingWith(name);
        if (other == null) {
            return;
        }
        if (other.name().equals(name)) {
            throw new Refusal(
                    Reason.TOPIC_ALREADY_EXISTS,
                    "Topic " + quote(name) + " already exists. Choose another name, or delete it first.");
        }
        throw new Refusal(
                Reason.INVALID_TOPIC_EXCEPTION,
                quote(name) + " collides with topic " + quote(other.name())
                        + ", since metrics write '.' as '_'. Choose another name.");
    }

    private static void requireValidLayout(MetadataImage tip, int partitions, int factor) {
        if (factor < 1) {
            throw new Refusal(
                    Reason.INVALID_REPLICATION_FACTOR, "The replication factor is " + factor + ". Use 1 or more.");
        }
        if (partitions < 1) {
            throw new Refusal(Reason.INVALID_PARTITIONS, "The partition count is " + partitions + ". Use 1 or more.");
        }
        Limits.require(
                "The topic would have", partitions, "partitions", Limits.MAX_PARTITIONS_PER_TOPIC, "Ask for fewer.");
        Placement.requireEnoughBrokers(tip, factor);
        Limits.require(
                "The topic would have",
                (long) partitions * factor,
                "replicas",
                Limits.MAX_REPLICAS_PER_TOPIC,
                "Ask for fewer partitions or a lower replication factor.");
        Limits.require(
                "The cluster would have",
                (long) tip.partitionCount() + partitions,
                "partitions",
                Limits.MAX_PARTITIONS_IN_CLUSTER,
                "Delete other topics first.");
    }
}
