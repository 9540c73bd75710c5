package io.quorate.controller;

import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.LeadersElected;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Holds the elections that a user asks for, as many as fit one write. */
final class ElectionRequests {
    private final Election election;
    private final Set<Integer> named;
    private final Records records = new Records();
    private final PartitionChanges changes;
    private final LeadersElected.Builder result = LeadersElected.newBuilder();

    private ElectionRequests(MetadataImage tip, ElectLeaders request) {
        election = request.getUnclean() ? Election.UNCLEAN : Election.PREFERRED;
        named = new HashSet<>(request.getPartitionsList());
        changes = new PartitionChanges(tip, records);
    }

    static Decision decide(MetadataImage tip, ElectLeaders request) {
        Walk walk = Walk.from(request.getResume());
        Iterable<Topic> topics = topicsOf(tip, request, walk);
        ElectionRequests elections = new ElectionRequests(tip, request);
        if (!walk.step(topics, elections::hasRoom, elections::hold)) {
            elections.result.setResume(walk.place());
        }
        return elections.records.decision(
                Cause.LEADERS_ELECTED,
                WriteResult.newBuilder().setLeadersElected(elections.result).build());
    }

    private static Iterable<Topic> topicsOf(MetadataImage tip, ElectLeaders request, Walk walk) {
        if (request.getTopic().isEmpty()) {
            if (request.getPartitionsCount() > 0) {
                throw new Refusal(Reason.INVALID_REQUEST, "Partitions are named, but no topic. Name theirs too.");
            }
            return walk.topicsLeft(tip);
        }
        Topic topic = Lookups.topic(tip, request.getTopic());
        Limits.requirePerWrite(request.getPartitionsCount(), "partitions", Limits.MAX_PARTITIONS_PER_TOPIC);
        request.getPartitionsList().forEach(index -> Lookups.partition(topic, index));
        return List.of(topic);
    }

    private boolean hasRoom() {
        return result.getElectionsCount() < Limits.MAX_ELECTIONS_PER_WRITE
                && records.hasRoomForSweep(Limits.MAX_ELECTIONS_PER_WRITE);
    }

    private void hold(Topic topic, int index) {
        if (!named.isEmpty() && !named.contains(index)) {
            return;
        }
        Partition partition = topic.partition(index);
        if (election.isNeeded(partition)) {
            int leader = election.hold(changes, topic, index);
            if (leader == Partition.NO_LEADER) {
                report(topic, index, partition.leader(), election.failure);
            } else {
                report(topic, index, leader, Reason.REASON_UNSPECIFIED);
            }
        } else if (!named.isEmpty()) {
            report(topic, index, partition.leader(), Reason.ELECTION_NOT_NEEDED);
        }
    }

    private void report(Topic topic, int index, int leader, Reason reason) {
        result.addElectionsBuilder()
                .setTopic(topic.name())
                .setPartition(index)
                .setLeader(leader)
                .setReason(reason);
    }
}
