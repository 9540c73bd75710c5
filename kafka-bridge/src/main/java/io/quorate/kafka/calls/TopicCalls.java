package io.quorate.kafka.calls;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.quorate.kafka.node.Ids;
import io.quorate.kafka.node.NodeLink;
import io.quorate.kafka.node.Outcome;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.metadata.access.Rights;
import io.quorate.proto.TopicFanOut;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AddPartitions;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.TopicCreated;
import io.quorate.proto.api.Write;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.protocol.Errors;

/** Creates, enlarges and deletes topics. */
public record TopicCalls(NodeLink node, Principal caller) {
    private static final int DEFAULT = -1;

    public CompletableFuture<CreateTopicsResponseData> create(CreateTopicsRequestData request) {
        long partitions = request.topics().stream()
                .mapToLong(topic ->
                        Math.max(topic.numPartitions(), topic.assignments().size()))
                .sum();
        if (partitions > TopicFanOut.MAX_PARTITIONS) {
            throw new PolicyViolationException("The request has %d partitions, and the limit is %d. Split it up."
                    .formatted(partitions, TopicFanOut.MAX_PARTITIONS));
        }
        var topics = new Named<>(request.topics(), CreatableTopic::name);
        return node.writeEach(caller, topics.items(), topic -> {
                    topics.requireOnce(topic, Errors.INVALID_REQUEST);
                    return Write.newBuilder().setCreateTopic(creation(topic)).setDryRun(request.validateOnly());
                })
                .thenApply(outcomes -> {
                    var response = new CreateTopicsResponseData();
                    outcomes.forEach(
                            topic -> response.topics().add(result(topic.getKey().name(), topic.getValue())));
                    return response;
                });
    }

    private static CreateTopic.Builder creation(CreatableTopic topic) {
        var creation = CreateTopic.newBuilder().setName(topic.name());
        for (var config : topic.configs()) {
            if (config.value() == null) {
                throw Errors.INVALID_CONFIG.exception(
                        "Config " + Refusal.quote(config.name()) + " has no value. Give it one.");
            }
            creation.putConfigs(config.name(), config.value());
        }
        if (topic.numPartitions() != DEFAULT) {
            creation.setPartitions(topic.numPartitions());
        }
        if (topic.replicationFactor() != DEFAULT) {
            creation.setReplicationFactor(topic.replicationFactor());
        }
        for (int index = 0; index < topic.assignments().size(); index++) {
            var assignment = topic.assignments().find(index);
            if (assignment == null) {
                throw Errors.INVALID_REPLICA_ASSIGNMENT.exception(
                        "Partition " + index + " is given no brokers. Number the partitions from 0, with no gap.");
            }
            creation.addAssignmentsBuilder().addAllBrokers(assignment.brokerIds());
        }
        return creation;
    }

    private CreatableTopicResult result(String name, Outcome outcome) {
        var result = new CreatableTopicResult()
                .setName(name)
                .setErrorCode(outcome.code())
                .setErrorMessage(outcome.message());
        if (!outcome.isDone()) {
            return result;
        }
        TopicCreated created = outcome.reply().getResult().getTopicCreated();
        result.setTopicId(Uuid.fromString(created.getId()));
        MetadataImage image = outcome.image();
        if (!new Rights(caller, image.acls()).allows(Acl.Operation.DESCRIBE_CONFIGS, Acl.ResourceType.TOPIC, name)) {
            return result.setTopicConfigErrorCode(Errors.TOPIC_AUTHORIZATION_FAILED.code());
        }
        // After a dry run there is no topic to describe.
        Topic topic = image.topic(name);
        if (topic != null) {
            for (ShownConfig config : ShownConfig.of(image, topic)) {
                result.configs()
                        .add(new CreateTopicsResponseData.CreatableTopicConfigs()
                                .setName(config.key())
                                .setValue(config.value())
                                .setConfigSource(config.source())
                                .setIsSensitive(config.value() == null));
            }
        }
        return result.setNumPartitions(created.getPartitions())
                .setReplicationFactor((short) created.getReplicationFactor());
    }

    public CompletableFuture<CreatePartitionsResponseData> enlarge(CreatePartitionsRequestData request) {
        var topics = new Named<>(request.topics(), CreatePartitionsRequestData.CreatePartitionsTopic::name);
        return node.writeEach(caller, topics.items(), topic -> {
                    topics.requireOnce(topic, Errors.INVALID_REQUEST);
                    var addition =
                            AddPartitions.newBuilder().setTopic(topic.name()).setTotal(topic.count());
                    if (topic.assignments() != null) {
                        topic.assignments()
                                .forEach(assignment ->
                                        addition.addAssignmentsBuilder().addAllBrokers(assignment.brokerIds()));
                    }
                    return Write.newBuilder().setAddPartitions(addition).setDryRun(request.validateOnly());
                })
                .thenApply(outcomes -> new CreatePartitionsResponseData()
                        .setResults(Lists.transform(
                                outcomes,
                                topic -> new CreatePartitionsResponseData.CreatePartitionsTopicResult()
                                        .setName(topic.getKey().name())
                                        .setErrorCode(topic.getValue().code())
                                        .setErrorMessage(topic.getValue().message()))));
    }

    public CompletableFuture<DeleteTopicsResponseData> delete(DeleteTopicsRequestData request) {
        MetadataImage before = node.standing().image();
        // A request has one list or the other, by its version.
        var topics = new Named<>(
                Iterables.concat(
                        request.topics(),
                        Lists.transform(request.topicNames(), name -> new DeleteTopicState().setName(name))),
                topic -> topic);
        return node.writeEach(caller, topics.items(), topic -> {
                    topics.requireOnce(topic, Errors.INVALID_REQUEST);
                    if ((topic.name() == null) == topic.topicId().equals(Uuid.ZERO_UUID)) {
                        throw Errors.INVALID_REQUEST.exception("Give either the topic's name or its id.");
                    }
                    var deletion = DeleteTopic.newBuilder();
                    return Write.newBuilder()
                            .setDeleteTopic(
                                    topic.name() == null
                                            ? deletion.setId(topic.topicId().toString())
                                            : deletion.setName(topic.name()));
                })
                .thenApply(outcomes -> {
                    var response = new DeleteTopicsResponseData();
                    outcomes.forEach(
                            topic -> response.responses().add(result(topic.getKey(), topic.getValue(), before)));
                    return response;
                });
    }

    private static DeletableTopicResult result(DeleteTopicState asked, Outcome outcome, MetadataImage before) {
        var result = new DeletableTopicResult()
                .setName(asked.name())
                .setTopicId(asked.topicId())
                .setErrorCode(outcome.code())
                .setErrorMessage(outcome.message());
        Topic gone = asked.name() == null ? before.topic(Ids.toJava(asked.topicId())) : before.topic(asked.name());
        return gone != null && outcome.isDone()
                ? result.setName(gone.name()).setTopicId(Ids.toKafka(gone.id()))
                : result;
    }
}
