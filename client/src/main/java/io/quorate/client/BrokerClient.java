package io.quorate.client;

import io.grpc.Status;
import io.quorate.client.core.Statuses;
import io.quorate.metadata.Answers;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerMetadataGrpc;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Address;
import io.quorate.transport.Dialer;
import io.quorate.transport.Link;
import io.quorate.transport.Scheduler;
import io.quorate.transport.grpc.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
        try (var loop = new EventLoop("quorate-client")) {
            Dialer dialer = loop.environment().dialer();
            var receiver = new Receiver(broker, loop, timeout.toMillis());
            loop.execute(() -> {
                dialer.dial(broker, BrokerMetadataGrpc.getDescribeMethod(), receiver)
                        .send(MetadataRequest.newBuilder().addAllTopics(topics).build());
                receiver.expectMore();
            });
            return QuorateException.await(receiver.answer);
        }
    }

    private static final class Receiver implements Link.Listener<MetadataReply> {
        final CompletableFuture<ClusterMetadata> answer = new CompletableFuture<>();
        private final List<Answer> parts = new ArrayList<>();
        private final Address broker;
        private final Scheduler scheduler;
        private final long timeoutMs;

        Receiver(Address broker, EventLoop loop, long timeoutMs) {
            this.broker = broker;
            this.scheduler = loop;
            this.timeoutMs = timeoutMs;
            loop.onHalt(() -> unreachable("could not be asked"));
        }

        void expectMore() {
            int received = parts.size();
            scheduler.schedule(timeoutMs, () -> {
                if (parts.size() == received) {
                    unreachable("did not answer in %d ms".formatted(timeoutMs));
                }
            });
        }

        @Override
        public void onMessage(MetadataReply reply) {
            if (reply.hasFailure()) {
                answer.completeExceptionally(new QuorateException(reply.getFailure()));
            } else {
                parts.add(Answer.newBuilder()
                        .setClusterMetadata(reply.getMetadata())
                        .build());
                expectMore();
            }
        }

        @Override
        public void onClosed(Status reason) {
            if (reason.isOk() && !parts.isEmpty()) {
                answer.complete(Answers.merge(parts).getClusterMetadata());
            } else {
                unreachable(Statuses.describe(reason));
            }
        }

        private void unreachable(String problem) {
            answer.completeExceptionally(new QuorateException(
                    Reason.BROKER_NOT_AVAILABLE,
                    "No broker can be reached (%s %s). Check the address, and that it is running."
                            .formatted(broker, problem)));
        }
    }
}
