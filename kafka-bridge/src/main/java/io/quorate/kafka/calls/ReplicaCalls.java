package io.quorate.kafka.calls;

import com.google.common.collect.Lists;
import io.quorate.kafka.node.Ids;
import io.quorate.kafka.node.NodeLink;
import io.quorate.kafka.node.Outcome;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AlterIsr;
import io.quorate.proto.api.AssignDirectories;
import io.quorate.proto.api.IsrChange;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Write;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.message.AlterPartitionResponseData.PartitionData;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData;
import org.apache.kafka.common.message.AssignReplicasToDirsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.metadata.LeaderRecoveryState;

/** What brokers report of their replicas: which are in sync, and which directory holds each. */
public record ReplicaCalls(NodeLink node, Principal caller) {
    /** A broker may report any number at once, and a write holds only so many. */
    private static final int PER_WRITE = 2_000;

    private static final long ANY_EPOCH = -1;

    public CompletableFuture<AlterPartitionResponseData> alterPartitions(AlterPartitionRequestData request) {
        var response = new AlterPartitionResponseData();
        List<Map.Entry<IsrChange, PartitionData>> changes = new ArrayList<>();
        for (var topic : request.topics()) {
            var answered = new AlterPartitionResponseData.TopicData().setTopicId(topic.topicId());
            response.topics().add(answered);
            for (var partition : topic.partitions()) {
                var answer = new PartitionData().setPartitionIndex(partition.partitionIndex());
                answered.partitions().add(answer);
                changes.add(Map.entry(
                        changeOf(partition)
                                .setTopicId(Ids.toProto(topic.topicId()))
                                .build(),
                        answer));
            }
        }
        return node.writeEach(
                        caller,
                        inLots(changes),
                        lot -> Write.newBuilder()
                                .setAlterIsr(AlterIsr.newBuilder()
                                        .setBrokerId(request.brokerId())
                                        .setBrokerEpoch(request.brokerEpoch())
                                        .addAllChanges(Lists.transform(lot, Map.Entry::getKey))))
                .thenApply(lots -> {
                    lots.forEach(lot -> answer(lot.getKey(), lot.getValue()));
                    return response;
                });
    }

    private static IsrChange.Builder changeOf(AlterPartitionRequestData.PartitionData partition) {
        var change = IsrChange.newBuilder()
                .setPartition(partition.partitionIndex())
                .setLeaderEpoch(partition.leaderEpoch())
                .setPartitionEpoch(partition.partitionEpoch())
                .setRecovering(partition.leaderRecoveryState() == LeaderRecoveryState.RECOVERING.value());
        // A request has one list or the other, by its version.
        partition.newIsr().forEach(id -> change.addIsr(id).addBrokerEpochs(ANY_EPOCH));
        partition
                .newIsrWithEpochs()
                .forEach(member -> change.addIsr(member.brokerId()).addBrokerEpochs(member.brokerEpoch()));
        return change;
    }

    /** A partition may have changed again since, and its leader then takes the newer state. */
    private static void answer(List<Map.Entry<IsrChange, PartitionData>> lot, Outcome outcome) {
        outcome.orThrow()
                .getResult()
                .getAlterIsr()
                .getRefusedList()
                .forEach(refused -> lot.get(refused.getChange())
                        .getValue()
                        .setErrorCode(Outcome.errorFor(refused.getReason()).code()));
        for (Map.Entry<IsrChange, PartitionData> change : lot) {
            PartitionData answer = change.getValue();
            Topic topic = outcome.image().topic(Uuids.fromProto(change.getKey().getTopicId()));
            if (answer.errorCode() != Errors.NONE.code()) {
                continue;
            }
            if (topic == null) {
                answer.setErrorCode(Errors.UNKNOWN_TOPIC_ID.code());
            } else {
                Partition now = topic.partition(answer.partitionIndex());
                answer.setLeaderId(now.leader())
                        .setLeaderEpoch(now.leaderEpoch())
                        .setPartitionEpoch(now.partitionEpoch())
                        .setIsr(now.isr().asList())
                        .setLeaderRecoveryState(
                                (now.recovering() ? LeaderRecoveryState.RECOVERING : LeaderRecoveryState.RECOVERED)
                                        .value());
            }
        }
    }

    public CompletableFuture<AssignReplicasToDirsResponseData> assignDirectories(
            AssignReplicasToDirsRequestData request) {
        var response = new AssignReplicasToDirsResponseData();
        List<Map.Entry<AssignDirectories.Assignment, AssignReplicasToDirsResponseData.PartitionData>> assignments =
                new ArrayList<>();
        for (var directory : request.directories()) {
            var inDirectory = new AssignReplicasToDirsResponseData.DirectoryData().setId(directory.id());
            response.directories().add(inDirectory);
            for (var topic : directory.topics()) {
                var ofTopic = new AssignReplicasToDirsResponseData.TopicData().setTopicId(topic.topicId());
                inDirectory.topics().add(ofTopic);
                for (var partition : topic.partitions()) {
                    var answer = new AssignReplicasToDirsResponseData.PartitionData()
                            .setPartitionIndex(partition.partitionIndex());
                    ofTopic.partitions().add(answer);
                    assignments.add(Map.entry(
                            AssignDirectories.Assignment.newBuilder()
                                    .setDirectory(Ids.toProto(directory.id()))
                                    .setTopicId(Ids.toProto(topic.topicId()))
                                    .setPartition(partition.partitionIndex())
                                    .build(),
                            answer));
                }
            }
        }
        return node.writeEach(
                        caller,
                        inLots(assignments),
                        lot -> Write.newBuilder()
                                .setAssignDirectories(AssignDirectories.newBuilder()
                                        .setBrokerId(request.brokerId())
                                        .setBrokerEpoch(request.brokerEpoch())
                                        .addAllAssignments(Lists.transform(lot, Map.Entry::getKey))))
                .thenApply(lots -> {
                    for (var lot : lots) {
                        Iterator<Reason> reasons = lot.getValue()
                                .orThrow()
                                .getResult()
                                .getDirectoriesAssigned()
                                .getReasonsList()
                                .iterator();
                        lot.getKey()
                                .forEach(assignment -> assignment
                                        .getValue()
                                        .setErrorCode(
                                                Outcome.errorFor(reasons.next()).code()));
                    }
                    return response;
                });
    }

    /** At least one, so that even an empty request has its sender checked. */
    private static <T> List<List<T>> inLots(List<T> items) {
        return items.isEmpty() ? List.of(items) : Lists.partition(items, PER_WRITE);
    }
}
