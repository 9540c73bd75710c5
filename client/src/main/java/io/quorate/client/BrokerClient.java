package io.quorate.client;

import io.quorate.client.routing.core.fetch.MetadataFetch;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import io.quorate.transport.grpc.EventLoop;
import io.quorate.transport.tls.Tls;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Asks one broker what its cache holds. */
public final class BrokerClient {
    private final Address broker;
    private final Duration timeout;
    private final @Nullable Tls tls;

    private BrokerClient(Address broker, Duration timeout, @Nullable Tls tls) {
        this.broker = broker;
        this.timeout = timeout;
        this.tls = tls;
    }

    /** A client that gives up when the broker has been silent for that long. It holds nothing open between calls. */
    public static BrokerClient of(Address broker, Duration timeout) {
        return new BrokerClient(broker, timeout, null);
    }

    /** The same client with mutual TLS, or with none for null. */
    public BrokerClient tls(@Nullable Tls tls) {
        return new BrokerClient(broker, timeout, tls);
    }

    /** One call without TLS. */
    public static ClusterMetadata describe(Address broker, List<String> topics, Duration timeout) {
        return of(broker, timeout).describe(topics);
    }

    /** One call without TLS. */
    public static ClusterMetadata describe(
            Address broker, List<String> topics, OptionalLong atLeast, Duration timeout) {
        return of(broker, timeout).describe(topics, atLeast);
    }

    /**
     * The brokers and those topics, or all topics if none is named.
     *
     * @throws QuorateException if the broker refuses or cannot be reached
     */
    public ClusterMetadata describe(List<String> topics) {
        return describe(topics, OptionalLong.empty());
    }

    /** The same, once the cache holds that offset. The broker waits a few seconds for it, and then refuses. */
    public ClusterMetadata describe(List<String> topics, OptionalLong atLeast) {
        var request = MetadataRequest.newBuilder().addAllTopics(topics);
        atLeast.ifPresent(request::setAtLeast);
        var outcome = new CompletableFuture<MetadataReply>();
        try (var loop = new EventLoop("quorate-client")) {
            Environment environment = loop.environment(tls);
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
