package io.quorate.client;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AclList;
import io.quorate.proto.api.AddPartitions;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.BrokerList;
import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.CheckStop;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.ListPartitions;
import io.quorate.proto.api.PartitionList;
import io.quorate.proto.api.PastChanges;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.PlanPreview;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.StartPlan;
import io.quorate.proto.api.StopVerdict;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicList;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.Watch;
import io.quorate.proto.api.WriteResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** {@link QuorateClient}'s calls for simple programs. Each returns its outcome or throws {@link QuorateException}. */
public final class BlockingClient {
    private final QuorateClient client;
    private final ClientThread thread;

    BlockingClient(QuorateClient client, ClientThread thread) {
        this.client = client;
        this.thread = thread;
    }

    @CanIgnoreReturnValue
    public WriteResult createTopic(CreateTopic topic) {
        return await(() -> client.createTopic(topic));
    }

    @CanIgnoreReturnValue
    public WriteResult deleteTopic(String name) {
        return await(() -> client.deleteTopic(name));
    }

    @CanIgnoreReturnValue
    public WriteResult deleteTopic(DeleteTopic topic) {
        return await(() -> client.deleteTopic(topic));
    }

    @CanIgnoreReturnValue
    public WriteResult alterConfigs(AlterConfigs edits) {
        return await(() -> client.alterConfigs(edits));
    }

    @CanIgnoreReturnValue
    public WriteResult transferLeadership(int nodeId) {
        return await(() -> client.transferLeadership(nodeId));
    }

    @CanIgnoreReturnValue
    public WriteResult changeQuorum(ChangeQuorum change) {
        return await(() -> client.changeQuorum(change));
    }

    public WriteResult verifyQuorum() {
        return await(client::verifyQuorum);
    }

    public Backup takeBackup(Freshness freshness) {
        return await(() -> client.takeBackup(freshness));
    }

    public List<TopicResult> createTopics(List<CreateTopic> topics) {
        return await(() -> client.createTopics(topics));
    }

    @CanIgnoreReturnValue
    public WriteResult addPartitions(AddPartitions partitions) {
        return await(() -> client.addPartitions(partitions));
    }

    @CanIgnoreReturnValue
    public WriteResult reassign(ReassignPartition move) {
        return await(() -> client.reassign(move));
    }

    @CanIgnoreReturnValue
    public WriteResult electLeaders(ElectLeaders elections) {
        return await(() -> client.electLeaders(elections));
    }

    @CanIgnoreReturnValue
    public WriteResult unregisterBroker(int brokerId, boolean force) {
        return await(() -> client.unregisterBroker(brokerId, force));
    }

    @CanIgnoreReturnValue
    public WriteResult cordonBroker(int brokerId, boolean cordoned) {
        return await(() -> client.cordonBroker(brokerId, cordoned));
    }

    @CanIgnoreReturnValue
    public WriteResult protectTopic(String name, boolean isProtected) {
        return await(() -> client.protectTopic(name, isProtected));
    }

    @CanIgnoreReturnValue
    public WriteResult startPlan(StartPlan plan) {
        return await(() -> client.startPlan(plan));
    }

    @CanIgnoreReturnValue
    public WriteResult cancelPlan() {
        return await(client::cancelPlan);
    }

    @CanIgnoreReturnValue
    public WriteResult addAcls(List<Acl> acls) {
        return await(() -> client.addAcls(acls));
    }

    @CanIgnoreReturnValue
    public WriteResult removeAcls(List<AclFilter> filters) {
        return await(() -> client.removeAcls(filters));
    }

    @CanIgnoreReturnValue
    public WriteResult awaitBrokers(long offset) {
        return await(() -> client.awaitBrokers(offset));
    }

    public TopicList listTopics(Freshness freshness) {
        return await(() -> client.listTopics(freshness));
    }

    public TopicDescriptions describeTopics(List<String> names, Freshness freshness) {
        return await(() -> client.describeTopics(names, freshness));
    }

    public TopicDescriptions describeTopics(DescribeTopics topics, Freshness freshness) {
        return await(() -> client.describeTopics(topics, freshness));
    }

    public PastChanges listHistory(ListHistory query, Freshness freshness) {
        return await(() -> client.listHistory(query, freshness));
    }

    public PlanPreview previewPlan(PlanGoal goal, Freshness freshness) {
        return await(() -> client.previewPlan(goal, freshness));
    }

    public PlanStatus describePlan(Freshness freshness) {
        return await(() -> client.describePlan(freshness));
    }

    public StopVerdict checkStop(CheckStop node) {
        return await(() -> client.checkStop(node));
    }

    public BrokerList listBrokers(Freshness freshness) {
        return await(() -> client.listBrokers(freshness));
    }

    public Configs describeConfigs(ConfigResource resource, Freshness freshness) {
        return await(() -> client.describeConfigs(resource, freshness));
    }

    public Configs describeConfigs(DescribeConfigs configs, Freshness freshness) {
        return await(() -> client.describeConfigs(configs, freshness));
    }

    public PartitionList listPartitions(ListPartitions which, Freshness freshness) {
        return await(() -> client.listPartitions(which, freshness));
    }

    public AclList listAcls(AclFilter filter, Freshness freshness) {
        return await(() -> client.listAcls(filter, freshness));
    }

    public ChangeStream watch(Watch watch) {
        return await(() -> client.watch(watch));
    }

    public ClusterMetadata describeCluster(List<String> topics, Freshness freshness) {
        return await(() -> client.describeCluster(topics, freshness));
    }

    public QuorumStatus describeQuorum(Freshness freshness) {
        return await(() -> client.describeQuorum(freshness));
    }

    private <T> T await(Supplier<CompletableFuture<T>> call) {
        thread.checkMayBlock();
        return QuorateException.await(call.get());
    }
}
