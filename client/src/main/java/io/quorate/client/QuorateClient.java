package io.quorate.client;

import static com.google.common.base.Preconditions.checkArgument;

import io.quorate.client.core.Controllers;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerList;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.DescribeCluster;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.DescribeQuorum;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.ListBrokers;
import io.quorate.proto.api.ListTopics;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicList;
import io.quorate.proto.api.TransferLeadership;
import io.quorate.proto.api.Write;
import io.quorate.proto.api.WriteResult;
import io.quorate.transport.Address;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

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

    private QuorateClient(ClientThread thread) {
        this.thread = thread;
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

    public CompletableFuture<WriteResult> createTopic(CreateTopic topic) {
        return write(Write.newBuilder().setCreateTopic(topic));
    }

    public CompletableFuture<WriteResult> deleteTopic(String name) {
        return write(Write.newBuilder().setDeleteTopic(DeleteTopic.newBuilder().setName(name)));
    }

    /** Sets and unsets any number of one resource's configs, all or none. */
    public CompletableFuture<WriteResult> alterConfigs(AlterConfigs edits) {
        return write(Write.newBuilder().setAlterConfigs(edits));
    }

    /** Makes that voter the quorum's leader. */
    public CompletableFuture<WriteResult> transferLeadership(int nodeId) {
        return thread.call(
                Request.newBuilder().setTransfer(TransferLeadership.newBuilder().setNodeId(nodeId)), Reply::getResult);
    }

    public CompletableFuture<TopicList> listTopics(Freshness freshness) {
        return read(freshness.newRead().setListTopics(ListTopics.getDefaultInstance()), Answer::getTopicList);
    }

    public CompletableFuture<TopicDescriptions> describeTopics(List<String> names, Freshness freshness) {
        return read(
                freshness
                        .newRead()
                        .setDescribeTopics(DescribeTopics.newBuilder().addAllNames(names)),
                Answer::getTopicDescriptions);
    }

    public CompletableFuture<BrokerList> listBrokers(Freshness freshness) {
        return read(freshness.newRead().setListBrokers(ListBrokers.getDefaultInstance()), Answer::getBrokerList);
    }

    /** The configs that are set on the resource itself. */
    public CompletableFuture<Configs> describeConfigs(ConfigResource resource, Freshness freshness) {
        return read(
                freshness
                        .newRead()
                        .setDescribeConfigs(DescribeConfigs.newBuilder().setResource(resource)),
                Answer::getConfigs);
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
        return thread.call(Request.newBuilder().setWrite(write), Reply::getResult);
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

        public QuorateClient build() {
            return new QuorateClient(new ClientThread(new Controllers(quorum, null), timeout, readOnlyFromNamed));
        }
    }
}
