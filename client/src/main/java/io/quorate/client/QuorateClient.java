package io.quorate.client;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Throwables;
import io.quorate.client.core.Controllers;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AclList;
import io.quorate.proto.api.AddAcls;
import io.quorate.proto.api.AddPartitions;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.AwaitBrokers;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.BrokerList;
import io.quorate.proto.api.CancelPlan;
import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.CheckStop;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.CordonBroker;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.DescribeCluster;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.DescribePlan;
import io.quorate.proto.api.DescribeQuorum;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.LeadersElected;
import io.quorate.proto.api.ListAcls;
import io.quorate.proto.api.ListBrokers;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.ListPartitions;
import io.quorate.proto.api.ListTopics;
import io.quorate.proto.api.PartitionList;
import io.quorate.proto.api.PastChanges;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.PlanPreview;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.ProtectTopic;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.RemoveAcls;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.StartPlan;
import io.quorate.proto.api.StopVerdict;
import io.quorate.proto.api.TakeBackup;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicList;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.TransferLeadership;
import io.quorate.proto.api.UnregisterBroker;
import io.quorate.proto.api.Watch;
import io.quorate.proto.api.Write;
import io.quorate.proto.api.WriteResult;
import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A client of one quorum, safe to share between threads.
 *
 * <pre>{@code
 * try (var client = QuorateClient.connect("127.0.0.1:9190")) {
 *     client.blocking().createTopic(CreateTopic.newBuilder().setName("orders").setPartitions(12).build());
 * }
 * }</pre>
 *
 * <p>It finds the leader from any one address and retries through failovers, so that a write takes effect once. Calls
 * that are in flight together are batched, and may take effect in any order. Futures fail with {@link QuorateException}.
 * They complete on the client's own thread, so code that may block belongs in the {@code ...Async} stages.
 */
public final class QuorateClient implements AutoCloseable {
    private final ClientThread thread;
    private final QuorumCalls quorumCalls;
    private final boolean dryRun;

    private QuorateClient(ClientThread thread, QuorumCalls quorumCalls, boolean dryRun) {
        this.quorumCalls = quorumCalls;
        this.thread = thread;
        this.dryRun = dryRun;
    }

    /** A client with default settings, from {@code HOST:PORT[,...]}. It connects on first use. */
    public static QuorateClient connect(String quorum) {
        return builder(Address.parseList(quorum)).build();
    }

    public static Builder builder(List<Address> quorum) {
        return new Builder(quorum);
    }

    /** The same calls, each waiting for its outcome. */
    public BlockingClient blocking() {
        return new BlockingClient(this, thread);
    }

    /** A view of this client whose writes are decided and answered, but change nothing. */
    public QuorateClient dryRun() {
        return new QuorateClient(thread, quorumCalls, true);
    }

    public CompletableFuture<WriteResult> createTopic(CreateTopic topic) {
        return write(Write.newBuilder().setCreateTopic(topic));
    }

    /** Creates up to a million partitions. Each topic succeeds or fails by itself, and the results are in their order. */
    public CompletableFuture<List<TopicResult>> createTopics(List<CreateTopic> topics) {
        return TopicCreation.start(thread, List.copyOf(topics), dryRun);
    }

    public CompletableFuture<WriteResult> deleteTopic(String name) {
        return deleteTopic(DeleteTopic.newBuilder().setName(name).build());
    }

    public CompletableFuture<WriteResult> deleteTopic(DeleteTopic topic) {
        return write(Write.newBuilder().setDeleteTopic(topic));
    }

    public CompletableFuture<WriteResult> addPartitions(AddPartitions partitions) {
        return write(Write.newBuilder().setAddPartitions(partitions));
    }

    /** Starts, replaces or cancels a partition's move. It ends by itself once the new replicas are in sync. */
    public CompletableFuture<WriteResult> reassign(ReassignPartition move) {
        return write(Write.newBuilder().setReassignPartition(move));
    }

    /** Holds the elections, in as many writes as that takes, and gives the last one's offset with the results of all. */
    public CompletableFuture<WriteResult> electLeaders(ElectLeaders elections) {
        var soFar = LeadersElected.newBuilder();
        return electLeaders(elections, soFar)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        soFar.getElectionsCount() == 0 || dryRun
                                ? failure
                                : new QuorateException(
                                        Reason.OUTCOME_UNKNOWN,
                                        "Only some of the elections were held. %s List the partitions to see which."
                                                .formatted(Throwables.getRootCause(failure)
                                                        .getMessage()))));
    }

    private CompletableFuture<WriteResult> electLeaders(ElectLeaders elections, LeadersElected.Builder soFar) {
        return write(Write.newBuilder().setElectLeaders(elections)).thenCompose(result -> {
            String resume = result.getLeadersElected().getResume();
            soFar.addAllElections(result.getLeadersElected().getElectionsList());
            return resume.isEmpty()
                    ? CompletableFuture.completedFuture(
                            result.toBuilder().setLeadersElected(soFar).build())
                    : electLeaders(elections.toBuilder().setResume(resume).build(), soFar);
        });
    }

    /** Refuses a broker that holds replicas, unless forced. */
    public CompletableFuture<WriteResult> unregisterBroker(int brokerId, boolean force) {
        return write(Write.newBuilder()
                .setUnregisterBroker(
                        UnregisterBroker.newBuilder().setBrokerId(brokerId).setForce(force)));
    }

    /** A cordoned broker is given no new replica. */
    public CompletableFuture<WriteResult> cordonBroker(int brokerId, boolean cordoned) {
        return write(Write.newBuilder()
                .setCordonBroker(CordonBroker.newBuilder().setBrokerId(brokerId).setCordoned(cordoned)));
    }

    /** A protected topic cannot be deleted. */
    public CompletableFuture<WriteResult> protectTopic(String name, boolean isProtected) {
        return write(Write.newBuilder()
                .setProtectTopic(ProtectTopic.newBuilder().setTopic(name).setProtected(isProtected)));
    }

    /** Completes once the plan is in the log. {@link #describePlan} tells how far it has come. */
    public CompletableFuture<WriteResult> startPlan(StartPlan plan) {
        return write(Write.newBuilder().setStartPlan(plan));
    }

    public CompletableFuture<WriteResult> cancelPlan() {
        return write(Write.newBuilder().setCancelPlan(CancelPlan.getDefaultInstance()));
    }

    public CompletableFuture<WriteResult> addAcls(List<Acl> acls) {
        return write(Write.newBuilder().setAddAcls(AddAcls.newBuilder().addAllAcls(acls)));
    }

    public CompletableFuture<WriteResult> removeAcls(List<AclFilter> filters) {
        return write(Write.newBuilder().setRemoveAcls(RemoveAcls.newBuilder().addAllFilters(filters)));
    }

    /** Completes once every live broker has applied the offset, or fails with {@code WAIT_TIMED_OUT}. */
    public CompletableFuture<WriteResult> awaitBrokers(long offset) {
        return thread.call(
                Request.newBuilder().setAwaitBrokers(AwaitBrokers.newBuilder().setOffset(offset)), Reply::getResult);
    }

    /** Sets and unsets any number of one resource's configs, all or none. */
    public CompletableFuture<WriteResult> alterConfigs(AlterConfigs edits) {
        return write(Write.newBuilder().setAlterConfigs(edits));
    }

    /** Makes that voter the quorum's leader. */
    public CompletableFuture<WriteResult> transferLeadership(int nodeId) {
        checkState(!dryRun, "A transfer has no dry run.");
        return thread.call(
                Request.newBuilder().setTransfer(TransferLeadership.newBuilder().setNodeId(nodeId)), Reply::getResult);
    }

    /** Changes the voters in one step, once the newcomers have caught up. It waits for as long as they make progress. */
    public CompletableFuture<WriteResult> changeQuorum(ChangeQuorum change) {
        return quorumCalls.change(
                change.toBuilder().setDryRun(dryRun || change.getDryRun()).build());
    }

    /** Has the controllers compare their images. One that differs from a majority stops. */
    public CompletableFuture<WriteResult> verifyQuorum() {
        checkState(!dryRun, "A verification has no dry run.");
        return quorumCalls.verify();
    }

    /** All of the cluster's metadata at one offset, secrets included. */
    public CompletableFuture<Backup> takeBackup(Freshness freshness) {
        return read(freshness.newRead().setTakeBackup(TakeBackup.getDefaultInstance()), Answer::getBackup);
    }

    public CompletableFuture<TopicList> listTopics(Freshness freshness) {
        return read(freshness.newRead().setListTopics(ListTopics.getDefaultInstance()), Answer::getTopicList);
    }

    public CompletableFuture<TopicDescriptions> describeTopics(List<String> names, Freshness freshness) {
        return describeTopics(DescribeTopics.newBuilder().addAllNames(names).build(), freshness);
    }

    /** Can also describe them as they were at an earlier offset. */
    public CompletableFuture<TopicDescriptions> describeTopics(DescribeTopics topics, Freshness freshness) {
        return read(freshness.newRead().setDescribeTopics(topics), Answer::getTopicDescriptions);
    }

    public CompletableFuture<PastChanges> listHistory(ListHistory query, Freshness freshness) {
        return read(freshness.newRead().setListHistory(query), Answer::getPastChanges);
    }

    public CompletableFuture<PlanPreview> previewPlan(PlanGoal goal, Freshness freshness) {
        return read(freshness.newRead().setPreviewPlan(goal), Answer::getPlanPreview);
    }

    public CompletableFuture<PlanStatus> describePlan(Freshness freshness) {
        return read(freshness.newRead().setDescribePlan(DescribePlan.getDefaultInstance()), Answer::getPlanStatus);
    }

    /** Whether the node could be stopped now. It reserves nothing, so stop one node at a time. */
    public CompletableFuture<StopVerdict> checkStop(CheckStop node) {
        return read(Freshness.LINEARIZABLE.newRead().setCheckStop(node), Answer::getStopVerdict);
    }

    public CompletableFuture<BrokerList> listBrokers(Freshness freshness) {
        return read(freshness.newRead().setListBrokers(ListBrokers.getDefaultInstance()), Answer::getBrokerList);
    }

    /** The configs that are set on the resource itself. */
    public CompletableFuture<Configs> describeConfigs(ConfigResource resource, Freshness freshness) {
        return describeConfigs(
                DescribeConfigs.newBuilder().setResource(resource).build(), freshness);
    }

    public CompletableFuture<Configs> describeConfigs(DescribeConfigs configs, Freshness freshness) {
        return read(freshness.newRead().setDescribeConfigs(configs), Answer::getConfigs);
    }

    public CompletableFuture<PartitionList> listPartitions(ListPartitions which, Freshness freshness) {
        return read(freshness.newRead().setListPartitions(which), Answer::getPartitionList);
    }

    public CompletableFuture<AclList> listAcls(AclFilter filter, Freshness freshness) {
        return read(freshness.newRead().setListAcls(ListAcls.newBuilder().setFilter(filter)), Answer::getAclList);
    }

    /** Opens a watch. Once the future completes, the stream misses no change that is made from then on. */
    public CompletableFuture<ChangeStream> watch(Watch watch) {
        return ChangeStream.open(thread, watch);
    }

    /** The brokers and those topics, or all topics if none is named, at one offset. */
    public CompletableFuture<ClusterMetadata> describeCluster(List<String> topics, Freshness freshness) {
        return read(
                freshness
                        .newRead()
                        .setDescribeCluster(DescribeCluster.newBuilder().addAllTopics(topics)),
                Answer::getClusterMetadata);
    }

    public CompletableFuture<QuorumStatus> describeQuorum(Freshness freshness) {
        return read(
                freshness.newRead().setDescribeQuorum(DescribeQuorum.getDefaultInstance()), Answer::getQuorumStatus);
    }

    private CompletableFuture<WriteResult> write(Write.Builder write) {
        return thread.call(Request.newBuilder().setWrite(write.setDryRun(dryRun)), Reply::getResult);
    }

    private <T> CompletableFuture<T> read(Read.Builder read, Function<Answer, T> kind) {
        return thread.call(Request.newBuilder().setRead(read), reply -> kind.apply(reply.getAnswer()));
    }

    /** Fails the calls that are still waiting, and ends the client's thread. */
    @Override
    public void close() {
        thread.close();
    }

    public static final class Builder {
        private final List<Address> quorum;
        private Duration timeout = Duration.ofSeconds(10);
        private boolean readOnlyFromNamed;
        private @Nullable Tls tls;

        private Builder(List<Address> quorum) {
            this.quorum = List.copyOf(quorum);
        }

        /** How long a call may go without progress, retries included. The default is 10 seconds. */
        public Builder timeout(Duration timeout) {
            checkArgument(
                    timeout.compareTo(Duration.ofMillis(1)) >= 0 && timeout.toDays() <= 365,
                    "The timeout must be between 1ms and a year.");
            this.timeout = timeout;
            return this;
        }

        /** Keeps reads on the addresses given, where they would otherwise go to any follower. */
        public Builder readOnlyFromNamed(boolean readOnlyFromNamed) {
            this.readOnlyFromNamed = readOnlyFromNamed;
            return this;
        }

        /** Mutual TLS with the controllers, or null for none. */
        public Builder tls(@Nullable Tls tls) {
            this.tls = tls;
            return this;
        }

        public QuorateClient build() {
            var thread = new ClientThread(new Controllers(quorum, null), timeout, readOnlyFromNamed, tls);
            return new QuorateClient(thread, new QuorumCalls(thread, timeout), false);
        }
    }
}
