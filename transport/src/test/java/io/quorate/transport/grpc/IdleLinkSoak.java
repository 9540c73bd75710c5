package io.quorate.transport.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.transport.Address;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Link;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Run only by name, as gRPC's keepalive keeps real time and its shortest period is ten seconds. */
@Timeout(200)
class IdleLinkSoak {
    /** Both ends ping, and each ping puts off the other end's. With many links, some clients go first every time. */
    private static final int LINKS = 20;

    @Test
    void g3_idleLinksOutlastTenKeepalivePeriods() throws InterruptedException {
        Address address = Loopback.freeAddress();
        var serverHeard = new Heard<FollowRequest>();
        var clientHeard = new Heard<LogUpdate>();
        try (var server = new EventLoop("server");
                var client = new EventLoop("client")) {
            var endpoint =
                    new Endpoint<>(QuorumGrpc.getFollowMethod(), Endpoint.EVERY_ROLE, (link, caller) -> serverHeard);
            GrpcListener.start(
                    server, GrpcListener.resolve(address, false), null, List.of(endpoint), List.of(), server);
            List<Link<FollowRequest>> links = CompletableFuture.supplyAsync(
                            () -> Stream.generate(() -> client.environment(null)
                                            .dialer()
                                            .dial(address, endpoint.method(), clientHeard))
                                    .limit(LINKS)
                                    .toList(),
                            client)
                    .join();

            Status firstToClose = clientHeard
                    .closed
                    .completeOnTimeout(null, 10 * Tuning.KEEPALIVE_SECONDS, SECONDS)
                    .join();
            assertThat(firstToClose).isNull();

            client.execute(() -> links.forEach(link -> link.send(FollowRequest.getDefaultInstance())));
            for (int i = 0; i < LINKS; i++) {
                serverHeard.messages.take();
            }
        }
    }
}
