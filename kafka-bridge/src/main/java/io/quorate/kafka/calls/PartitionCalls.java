package io.quorate.kafka.calls;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.quorate.kafka.node.NodeLink;
import io.quorate.kafka.node.Outcome;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.LeadersElected;
import io.quorate.proto.api.ListBrokers;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignablePartitionResponse;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.ElectLeadersResponseData.PartitionResult;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData.OngoingPartitionReassignment;
import org.apache.kafka.common.protocol.Errors;

/** Elections and reassignments. */
public record PartitionCalls(NodeLink node, Principal caller) {
    public CompletableFuture<ElectLeadersResponseData> elect(ElectLeadersRequestData request) {
        if (request.electionType() != ElectionType.PREFERRED.value
                && request.electionType() != ElectionType.UNCLEAN.value) {
            throw Errors.INVALID_REQUEST.exception("The type of election is unknown.");
        }
        ElectLeaders election = ElectLeaders.newBuilder()
                .setUnclean(request.electionType() == ElectionType.UNCLEAN.value)
                .build();
        ListMultimap<String, PartitionResult> results = LinkedListMultimap.create();
        return (request.topicPartitions() == null
                        ? electAll(election, results)
                        : electNamed(election, request, results))
                .thenApply(done -> new ElectLeadersResponseData()
                        .setReplicaElectionResults(results.keySet().stream()
                                .map(topic -> new ElectLeadersResponseData.ReplicaElectionResult()
                                        .setTopic(topic)
                                        .setPartitionResult(results.get(topic)))
                                .toList()));
    }

    private CompletableFuture<Void> electAll(ElectLeaders election, ListMultimap<String, PartitionResult> results) {
        return node.write(caller, Write.newBuilder().setElectLeaders(election)).thenCompose(outcome -> {
            LeadersElected elected = outcome.orThrow().getResult().getLeadersElected();
            elected.getElectionsList().forEach(held -> results.put(held.getTopic(), resultOf(held)));
            return elected.getResume().isEmpty()
                    ? CompletableFuture.completedFuture(null)
                    : electAll(
                            election.toBuilder().setResume(elected.getResume()).build(), results);
        });
    }

    /** A write for each, as each succeeds or fails by itself. */
    private CompletableFuture<Void> electNamed(
            ElectLeaders election, ElectLeadersRequestData request, ListMultimap<String, PartitionResult> results) {
        List<TopicPartition> partitions = request.topicPartitions().stream()
                .flatMap(topic -> topic.partitions().stream().map(index -> new TopicPartition(topic.topic(), index)))
                .toList();
        return node.writeEach(
                        caller,
                        partitions,
                        partition -> Write.newBuilder()
                                .setElectLeaders(election.toBuilder()
                                        .setTopic(partition.topic())
                                        .addPartitions(partition.partition())))
                .thenAccept(outcomes -> {
                    for (Map.Entry<TopicPartition, Outcome> partition : outcomes) {
                        Outcome outcome = partition.getValue();
                        results.put(
                                partition.getKey().topic(),
                                outcome.isDone()
                                        ? resultOf(outcome.reply()
                                                .getResult()
                                                .getLeadersElected()
                                                .getElections(0))
                                        : new PartitionResult()
                                                .setPartitionId(
                                                        partition.getKey().partition())
                                                .setErrorCode(outcome.code())
                                                .setErrorMessage(outcome.message()));
                    }
                });
    }

    private static PartitionResult resultOf(LeadersElected.Election held) {
        return new PartitionResult()
                .setPartitionId(held.getPartition())
                .setErrorCode(Outcome.errorFor(held.getReason()).code())
                .setErrorMessage(null);
    }

    public CompletableFuture<AlterPartitionReassignmentsResponseData> reassign(
            AlterPartitionReassignmentsRequestData request) {
        List<ReassignPartition> moves = new ArrayList<>();
        for (var topic : request.topics()) {
            for (var partition : topic.partitions()) {
                var move = ReassignPartition.newBuilder()
                        .setTopic(topic.name())
                        .setPartition(partition.partitionIndex())
                        .setKeepReplicationFactor(!request.allowReplicationFactorChange());
                moves.add((partition.replicas() == null
                                ? move.setCancel(true)
                                : move.setTarget(Replicas.newBuilder().addAllBrokers(partition.replicas())))
                        .build());
            }
        }
        return node.writeEach(caller, moves, move -> Write.newBuilder().setReassignPartition(move))
                .thenApply(outcomes -> {
                    ListMultimap<String, ReassignablePartitionResponse> results = LinkedListMultimap.create();
                    outcomes.forEach(move -> results.put(
                            move.getKey().getTopic(),
                            new ReassignablePartitionResponse()
                                    .setPartitionIndex(move.getKey().getPartition())
                                    .setErrorCode(move.getValue().code())
                                    .setErrorMessage(move.getValue().message())));
                    return new AlterPartitionReassignmentsResponseData()
                            .setErrorMessage(null)
                            .setAllowReplicationFactorChange(request.allowReplicationFactorChange())
                            .setResponses(results.keySet().stream()
                                    .map(topic ->
                                            new AlterPartitionReassignmentsResponseData.ReassignableTopicResponse()
                                                    .setName(topic)
                                                    .setPartitions(results.get(topic)))
                                    .toList());
                });
    }

    /** Like a list of brokers, it is shown whole to whoever may describe the cluster. */
    public CompletableFuture<ListPartitionReassignmentsResponseData> listMoves(
            ListPartitionReassignmentsRequestData request) {
        return node.read(caller, Read.newBuilder().setListBrokers(ListBrokers.getDefaultInstance()))
                .thenApply(outcome -> {
                    outcome.orThrow();
                    MetadataImage image = outcome.image();
                    var response = new ListPartitionReassignmentsResponseData().setErrorMessage(null);
                    if (request.topics() == null && image.movingCount() > 0) {
                        image.topics()
                                .forEach(
                                        topic -> addMoves(topic, IntStream.range(0, topic.partitionCount()), response));
                    } else if (request.topics() != null) {
                        for (var named : request.topics()) {
                            Topic topic = image.topic(named.name());
                            if (topic != null) {
                                addMoves(
                                        topic,
                                        named.partitionIndexes().stream()
                                                .mapToInt(index -> index)
                                                .distinct(),
                                        response);
                            }
                        }
                    }
                    return response;
                });
    }

    private static void addMoves(Topic topic, IntStream indexes, ListPartitionReassignmentsResponseData response) {
        List<OngoingPartitionReassignment> moves = indexes.filter(index -> index >= 0
                        && index < topic.partitionCount()
                        && topic.partition(index).moving())
                .mapToObj(index -> {
                    Partition partition = topic.partition(index);
                    return new OngoingPartitionReassignment()
                            .setPartitionIndex(index)
                            .setReplicas(partition.replicas().asList())
                            .setAddingReplicas(partition.adding().asList())
                            .setRemovingReplicas(partition.removing().asList());
                })
                .toList();
        if (!moves.isEmpty()) {
            response.topics()
                    .add(new ListPartitionReassignmentsResponseData.OngoingTopicReassignment()
                            .setName(topic.name())
                            .setPartitions(moves));
        }
    }
}
