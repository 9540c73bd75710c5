package io.quorate.client;

import io.quorate.client.routing.core.fetch.MetadataFetch;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import io.quorate.transport.grpc.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Asks one broker what its cache holds. */
public final class BrokerClient {
    private BrokerClient() {}

    /**
     * The brokers and those topics, or all topics if none is named.
     *
     * @param timeout how long the broker may be silent
     * @throws QuorateException if it refuses or cannot be reached
     */
    public static ClusterMetadata describe(Address broker, List<String> topics, Duration timeout) {
        return describe(broker, topics, OptionalLong.empty(), timeout);
    }

    /** The same, once the cache holds that offset. The broker waits a few seconds for it, and then refuses. */
    public static ClusterMetadata describe(
            Address broker, List<String> topics, OptionalLong atLeast, Duration timeout) {
        var request = MetadataRequest.newBuilder().addAllTopics(topics);
        atLeast.ifPresent(request::setAtLeast);
        var outcome = new CompletableFuture<MetadataReply>();
        try (var loop = new EventLoop("quorate-client")) {
            Environment environment = loop.environment(null);
            loop.onHalt(() -> outcome.completeExceptionally(new QuorateException(
                    Reason.BROKER_NOT_AVAILABLE, "%s could not be asked. Check the address.".formatted(broker))));
            loop.execute(() -> new MetadataFetch(environment, broker, timeout.toMillis(), outcome::complete)
                    .send(request.build()));
            MetadataReply reply = QuorateException.await(outcome);
            if (reply.hasFailure()) {
                throw new QuorateException(reply.getFailure());
            }
            return reply.getMetadata();
        }
    }
}
