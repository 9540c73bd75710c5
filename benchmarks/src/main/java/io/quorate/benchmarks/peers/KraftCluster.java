package io.quorate.benchmarks.peers;

import static com.google.common.base.Verify.verify;

import io.quorate.benchmarks.process.Child;
import io.quorate.benchmarks.process.Layout;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.benchmarks.work.ControlPlane;
import io.quorate.benchmarks.work.Operation;
import io.quorate.transport.Address;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeQuorumRequest;

/** Three of Kafka's controllers, with default settings or with no linger. */
public final class KraftCluster extends ControlPlane {
    /** Controllers and brokers share one space of ids. */
    private static final int FIRST_ID = 100;

    private static final String CLASS_PATH = Layout.library("kafka");

    private final String clusterId = Uuid.randomUuid().toString();
    private final AsynchronousChannelGroup group =
            AsynchronousChannelGroup.withFixedThreadPool(1, Executors.defaultThreadFactory());

    public KraftCluster(Workspace workspace, boolean zeroLinger) throws Exception {
        super(workspace, 3);
        var formatting = new ArrayList<Child>();
        for (int node = 0; node < 3; node++) {
            Files.write(
                    Path.of(config(node)),
                    List.of(
                            "process.roles=controller",
                            "node.id=" + (FIRST_ID + node),
                            "controller.quorum.voters=" + kafkaVoters(),
                            "controller.listener.names=CONTROLLER",
                            "listeners=CONTROLLER://" + addresses.get(node),
                            "log.dirs=" + workspace.data("log-" + node),
                            zeroLinger ? "controller.quorum.append.linger.ms=0" : ""));
            formatting.add(workspace.start(
                    "format",
                    workspace.java(
                            CLASS_PATH,
                            "-XX:TieredStopAtLevel=1",
                            "kafka.tools.StorageTool",
                            "format",
                            "--cluster-id=" + clusterId,
                            "--config=" + config(node))));
        }
        for (Child tool : formatting) {
            verify(tool.awaitExit() == 0, "Kafka could not format its storage. See format.log.");
        }
    }

    @Override
    public String clusterId() {
        return clusterId;
    }

    @Override
    public String kafkaVoters() {
        return IntStream.range(0, 3)
                .mapToObj(node -> (FIRST_ID + node) + "@" + addresses.get(node))
                .collect(Collectors.joining(","));
    }

    private String config(int node) {
        return workspace.data(node + ".properties").toString();
    }

    @Override
    protected ProcessBuilder command(int node) {
        return workspace.java(CLASS_PATH, "kafka.Kafka", config(node));
    }

    private interface Call<R> {
        CompletableFuture<R> on(KafkaConnection connection);
    }

    /** Only the leader answers these calls with success. */
    private <R> Optional<R> askEach(int avoided, Call<R> call) {
        for (int node = 0; node < 3; node++) {
            if (node != avoided) {
                try (var connection = new KafkaConnection(addresses.get(node), group)) {
                    return Optional.of(call.on(connection).get(5, TimeUnit.SECONDS));
                } catch (Exception notTheLeader) {
                    // The next may be.
                }
            }
        }
        return Optional.empty();
    }

    @Override
    protected boolean tryWriteWithout(int node) {
        return askEach(node, this::write).isPresent();
    }

    /** Raft answers this by itself, even while the controller on top of it is busy. */
    private DescribeQuorumResponseData.PartitionData quorum() {
        var request = DescribeQuorumRequest.singletonRequest(new TopicPartition("__cluster_metadata", 0));
        return askEach(
                        -1,
                        connection -> connection
                                .call(request, 1, DescribeQuorumResponseData.class)
                                .thenApply(answer -> {
                                    var partition =
                                            answer.topics().get(0).partitions().get(0);
                                    check(partition.errorCode());
                                    return partition;
                                }))
                .orElseThrow(() -> new IllegalStateException("KRaft has no leader."));
    }

    @Override
    public int awaitLeader() throws Exception {
        // A new leader of the log takes no write until it has replayed it.
        writeWithout(-1);
        Time.until("every controller has caught up", 100, () -> {
            var quorum = quorum();
            return quorum.currentVoters().stream()
                    .allMatch(voter -> voter.logEndOffset() >= Math.max(0, quorum.highWatermark()));
        });
        return quorum().leaderId() - FIRST_ID;
    }

    @Override
    public long term() throws Exception {
        awaitLeader();
        return quorum().leaderEpoch();
    }

    @Override
    public Operation writer(int inFlight) throws Exception {
        return overConnections(inFlight, this::write);
    }

    private Operation overConnections(int count, Call<Long> call) throws Exception {
        Address leader = addresses.get(awaitLeader());
        var lanes = new ArrayList<Operation>();
        while (lanes.size() < count) {
            KafkaConnection connection = own(new KafkaConnection(leader, group));
            lanes.add(() -> call.on(connection));
        }
        return Operation.overLanes(lanes);
    }

    private CompletableFuture<Long> write(KafkaConnection connection) {
        var cluster = new IncrementalAlterConfigsRequestData.AlterConfigsResource()
                .setResourceType(ConfigResource.Type.BROKER.id())
                .setResourceName("");
        cluster.configs()
                .add(new IncrementalAlterConfigsRequestData.AlterableConfig()
                        .setName(KEY)
                        .setValue(nextValue()));
        var request = new IncrementalAlterConfigsRequestData();
        request.resources().add(cluster);
        return connection
                .call(request, 1, IncrementalAlterConfigsResponseData.class)
                .thenApply(answer -> {
                    check(answer.responses().get(0).errorCode());
                    return 0L;
                });
    }

    @Override
    public Operation creator(int inFlight, int topics, int partitionsEach) throws Exception {
        return overConnections(inFlight, connection -> {
            var request = new CreateTopicsRequestData().setTimeoutMs((int) Time.PATIENCE.toMillis());
            while (request.topics().size() < topics) {
                request.topics()
                        .add(new CreateTopicsRequestData.CreatableTopic()
                                .setName(nextTopic())
                                .setNumPartitions(partitionsEach)
                                .setReplicationFactor((short) REPLICAS));
            }
            return connection.call(request, 7, CreateTopicsResponseData.class).thenApply(answer -> {
                answer.topics().forEach(topic -> check(topic.errorCode()));
                return 0L;
            });
        });
    }

    @Override
    public BrokerCalls brokerCalls() throws Exception {
        return new KafkaBrokerCalls(
                own(new KafkaConnection(addresses.get(quorum().leaderId() - FIRST_ID), group)), clusterId);
    }

    static void check(short errorCode) {
        Errors.forCode(errorCode).maybeThrow();
    }

    @Override
    protected void release() {
        group.shutdown();
    }
}
