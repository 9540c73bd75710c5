package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AssignDirectories;
import io.quorate.proto.api.DirectoriesAssigned;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Records where a broker keeps its replicas, so that a failed directory costs only those that it held. */
final class DirectoryAssignments {
    private final MetadataImage tip;
    private final Broker broker;
    private final Records records = new Records();
    private final PartitionChanges changes;
    private final Set<Map.Entry<UUID, Integer>> named = new HashSet<>();

    private DirectoryAssignments(MetadataImage tip, Broker broker) {
        this.tip = tip;
        this.broker = broker;
        this.changes = new PartitionChanges(tip, records);
    }

    static Decision decide(MetadataImage tip, AssignDirectories request) {
        Broker sender = Registrations.sender(tip, request.getBrokerId(), request.getBrokerEpoch());
        Limits.requirePerWrite(request.getAssignmentsCount(), "assignments", Limits.MAX_ISR_CHANGES_PER_WRITE);
        var assignments = new DirectoryAssignments(tip, sender);
        var result = DirectoriesAssigned.newBuilder();
        request.getAssignmentsList().forEach(assignment -> result.addReasons(assignments.take(assignment)));
        return assignments.records.decision(
                Cause.DIRECTORIES_ASSIGNED,
                WriteResult.newBuilder().setDirectoriesAssigned(result).build());
    }

    private Reason take(AssignDirectories.Assignment assignment) {
        Topic topic = tip.topic(Uuids.fromProto(assignment.getTopicId()));
        int index = assignment.getPartition();
        if (topic == null) {
            return Reason.UNKNOWN_TOPIC_ID;
        }
        if (index < 0 || index >= topic.partitionCount()) {
            return Reason.UNKNOWN_TOPIC_OR_PARTITION;
        }
        if (!topic.partition(index).replicas().contains(broker.id())) {
            return Reason.NOT_LEADER_OR_FOLLOWER;
        }
        if (!named.add(Map.entry(topic.id(), index))) {
            return Reason.INVALID_REQUEST;
        }
        changes.relocate(topic, index, broker, Uuids.fromProto(assignment.getDirectory()));
        return Reason.REASON_UNSPECIFIED;
    }
}
