package io.quorate.kafka.calls;

import io.quorate.kafka.log.Fetches;
import io.quorate.kafka.log.MetadataPartition;
import io.quorate.kafka.node.Ids;
import io.quorate.kafka.node.NodeLink;
import io.quorate.proto.api.DescribeQuorum;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.Read;
import io.quorate.proto.log.KafkaVotersRecord;
import io.quorate.server.core.Standing;
import io.quorate.transport.Address;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.EndpointType;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.ReplicaState;
import org.apache.kafka.common.protocol.Errors;

/** Describes the controllers. */
public record QuorumCalls(NodeLink node, Principal caller) {
    private static final long UNKNOWN = -1;

    public DescribeClusterResponseData describeCluster(DescribeClusterRequestData request) {
        if (request.endpointType() != EndpointType.CONTROLLER.id()) {
            throw Errors.MISMATCHED_ENDPOINT_TYPE.exception(
                    "This is a controller. Use --bootstrap-controller, or a broker's address.");
        }
        Standing now = node.standing();
        var response = new DescribeClusterResponseData()
                .setEndpointType(request.endpointType())
                .setClusterId(now.history().getClusterId());
        for (KafkaVotersRecord.Voter voter :
                now.image().standing().kafkaVoters().getVotersList()) {
            Address address = Address.parse(voter.getAddress());
            response.brokers()
                    .add(new DescribeClusterResponseData.DescribeClusterBroker()
                            .setBrokerId(voter.getId())
                            .setHost(address.host())
                            .setPort(address.port()));
        }
        return response.setControllerId(response.brokers().find(now.leaderId()) == null ? -1 : now.leaderId());
    }

    public CompletableFuture<DescribeQuorumResponseData> describeQuorum(
            DescribeQuorumRequestData request, Supplier<Collection<Fetches.Progress>> brokers) {
        MetadataPartition.in(
                request.topics(),
                topic -> topic.topicName().equals(MetadataPartition.TOPIC),
                DescribeQuorumRequestData.TopicData::partitions,
                DescribeQuorumRequestData.PartitionData::partitionIndex);
        return node.read(caller, Read.newBuilder().setDescribeQuorum(DescribeQuorum.getDefaultInstance()))
                .thenApply(outcome -> {
                    QuorumStatus quorum = outcome.orThrow().getAnswer().getQuorumStatus();
                    var partition = new DescribeQuorumResponseData.PartitionData()
                            .setLeaderId(quorum.getLeaderId())
                            .setLeaderEpoch(Math.toIntExact(quorum.getTerm()))
                            .setHighWatermark(quorum.getOffset() + 1);
                    for (QuorumStatus.Member member : quorum.getMembersList()) {
                        (member.getRole() == QuorumStatus.Member.Role.LEARNER
                                        ? partition.observers()
                                        : partition.currentVoters())
                                .add(stateOf(member, partition.highWatermark()));
                    }
                    brokers.get()
                            .forEach(broker -> partition
                                    .observers()
                                    .add(new ReplicaState()
                                            .setReplicaId(broker.brokerId())
                                            .setReplicaDirectoryId(broker.directoryId())
                                            .setLogEndOffset(broker.offset())
                                            .setLastFetchTimestamp(broker.atMs())
                                            .setLastCaughtUpTimestamp(broker.caughtUpAtMs())));
                    return new DescribeQuorumResponseData()
                            .setNodes(nodes(outcome.image().standing().kafkaVoters()))
                            .setTopics(List.of(new DescribeQuorumResponseData.TopicData()
                                    .setTopicName(MetadataPartition.TOPIC)
                                    .setPartitions(List.of(partition))));
                });
    }

    /** A controller's lag is known in batches and not in offsets, so it may be further behind than this says. */
    private static ReplicaState stateOf(QuorumStatus.Member member, long highWatermark) {
        long heardAtMs = member.getReachable() ? System.currentTimeMillis() : UNKNOWN;
        return new ReplicaState()
                .setReplicaId(member.getId())
                .setReplicaDirectoryId(Ids.directoryOfVoter(member.getId()))
                .setLogEndOffset(Math.max(0, highWatermark - member.getLag()))
                .setLastFetchTimestamp(heardAtMs)
                .setLastCaughtUpTimestamp(member.getLag() == 0 ? heardAtMs : UNKNOWN);
    }

    private static DescribeQuorumResponseData.NodeCollection nodes(KafkaVotersRecord voters) {
        var nodes = new DescribeQuorumResponseData.NodeCollection();
        for (KafkaVotersRecord.Voter voter : voters.getVotersList()) {
            Address address = Address.parse(voter.getAddress());
            var listed = new DescribeQuorumResponseData.Node().setNodeId(voter.getId());
            listed.listeners()
                    .add(new DescribeQuorumResponseData.Listener()
                            .setName(voters.getListenerName())
                            .setHost(address.host())
                            .setPort(address.port()));
            nodes.add(listed);
        }
        return nodes;
    }
}
