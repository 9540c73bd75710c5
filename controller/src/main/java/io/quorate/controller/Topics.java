package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.base.CharMatcher;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AddPartitions;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicCreated;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.RemoveTopicRecord;
import io.quorate.proto.log.TopicRecord;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Creates, enlarges and deletes topics. */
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
        Records records = new Records();
        records.add(MetadataRecord.newBuilder()
                .setTopic(TopicRecord.newBuilder().setName(name).setTopicId(Uuids.toProto(id))));
        ConfigChanges.addForNewTopic(tip, name, request.getConfigsMap(), records);

        NewPartitions partitions = request.getAssignmentsCount() > 0 ? assigned(request) : counted(tip, request);
        partitions.add(tip, id, request.getAssignmentsList(), random, records);
        if (request.getProtected()) {
            records.add(Guards.protection(id, true));
        }
        TopicCreated.Builder created = TopicCreated.newBuilder()
                .setId(Uuids.toText(id))
                .setPartitions(partitions.count())
                .setReplicationFactor(partitions.factor());
        return records.decision(
                Cause.TOPIC_CREATED,
                WriteResult.newBuilder().setTopicCreated(created).build());
    }

    Decision addPartitions(MetadataImage tip, AddPartitions request) {
        Topic topic = Lookups.topic(tip, request.getTopic());
        int existing = topic.partitionCount();
        if (request.getTotal() <= existing) {
            throw new Refusal(
                    Reason.INVALID_PARTITIONS,
                    "Topic " + quote(topic.name()) + " has " + existing
                            + " partitions already, and none can be taken away. Ask for a larger total.");
        }
        int count = request.getTotal() - existing;
        if (request.getAssignmentsCount() > 0 && request.getAssignmentsCount() != count) {
            throw Assignments.invalid("Brokers are given for " + request.getAssignmentsCount() + " partitions, but "
                    + count + " are added. Give them for each, or for none.");
        }
        Records records = new Records();
        new NewPartitions(existing, count, topic.replicationFactor())
                .add(tip, topic.id(), request.getAssignmentsList(), random, records);
        return records.append(Cause.PARTITIONS_ADDED);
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
        if (topic.isProtected()) {
            throw new Refusal(
                    Reason.POLICY_VIOLATION,
                    "Topic " + quote(topic.name()) + " is protected. Run `quorate topic unprotect` first.");
        }
        if (request.hasIfChangedAt()) {
            Conditions.requireUnchanged(topic, request.getIfChangedAt());
        }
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

    private static NewPartitions assigned(CreateTopic request) {
        if (request.hasPartitions() || request.hasReplicationFactor()) {
            throw new Refusal(
                    Reason.INVALID_REQUEST,
                    "The assignments imply the partition count and the replication factor. Leave those out.");
        }
        return new NewPartitions(
                0, request.getAssignmentsCount(), request.getAssignments(0).getBrokersCount());
    }

    private static NewPartitions counted(MetadataImage tip, CreateTopic request) {
        int factor = request.hasReplicationFactor()
                ? request.getReplicationFactor()
                : ClusterConfigs.defaultReplicationFactor(tip);
        int partitions = request.hasPartitions() ? request.getPartitions() : ClusterConfigs.defaultPartitions(tip);
        if (factor < 1) {
            throw new Refusal(
                    Reason.INVALID_REPLICATION_FACTOR, "The replication factor is " + factor + ". Use 1 or more.");
        }
        if (partitions < 1) {
            throw new Refusal(Reason.INVALID_PARTITIONS, "The partition count is " + partitions + ". Use 1 or more.");
        }
        return new NewPartitions(0, partitions, factor);
    }
}
