package io.quorate.client;

import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.BrokerList;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicList;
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
    public WriteResult alterConfigs(AlterConfigs edits) {
        return await(() -> client.alterConfigs(edits));
    }

    @CanIgnoreReturnValue
    public WriteResult transferLeadership(int nodeId) {
        return await(() -> client.transferLeadership(nodeId));
    }

    public TopicList listTopics(Freshness freshness) {
        return await(() -> client.listTopics(freshness));
    }

    public TopicDescriptions describeTopics(List<String> names, Freshness freshness) {
        return await(() -> client.describeTopics(names, freshness));
    }

    public BrokerList listBrokers(Freshness freshness) {
        return await(() -> client.listBrokers(freshness));
    }

    public Configs describeConfigs(ConfigResource resource, Freshness freshness) {
        return await(() -> client.describeConfigs(resource, freshness));
    }

    public ClusterMetadata describeCluster(List<String> topics, Freshness freshness) {
        return await(() -> client.describeCluster(topics, freshness));
    }

    public QuorumStatus describeQuorum(Freshness freshness) {
        return await(() -> client.describeQuorum(freshness));
    }

    private <T> T await(Supplier<CompletableFuture<T>> call) {
        checkState(
                !thread.isCurrentThread(),
                "A blocking call from one of the client's own callbacks would never end. Use an ...Async stage.");
        return QuorateException.await(call.get());
    }
}
