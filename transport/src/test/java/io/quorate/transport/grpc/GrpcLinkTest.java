package io.quorate.transport.grpc;

import static com.google.common.base.Verify.verify;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.transport.Address;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Link;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class GrpcLinkTest {
    private static final MethodDescriptor<FollowRequest, LogUpdate> METHOD = QuorumGrpc.getFollowMethod();

    private final EventLoop server = new EventLoop("server");
    private final EventLoop client = new EventLoop("client");
    private final Address address = Loopback.freeAddress();
    private final Heard<FollowRequest> serverHeard = new Heard<>();
    private final Heard<LogUpdate> clientHeard = new Heard<>();
    private final CompletableFuture<Link<LogUpdate>> accepted = new CompletableFuture<>();

    @AfterEach
    void close() {
        client.close();
        server.close();
    }

    @Test
    void carriesMessagesBothWaysAndThenTheReasonForClosing() throws Exception {
        listen();
        Link<FollowRequest> dialled = dial();
        client.execute(() -> LongStream.range(0, 100)
                .forEach(i -> dialled.send(
                        FollowRequest.newBuilder().setAfterOffset(i).build())));
        for (int i = 0; i < 100; i++) {
            assertThat(serverHeard.messages.take().getAfterOffset()).isEqualTo(i);
        }
        server.execute(() -> {
            accepted.join().send(LogUpdate.newBuilder().setImageComplete(true).build());
            accepted.join().close(Status.ABORTED.withDescription("enough"));
        });
        assertThat(clientHeard.closed.get().getDescription()).isEqualTo("enough");
        assertThat(clientHeard.messages).singleElement().matches(LogUpdate::getImageComplete);
    }

    @Test
    void eachEndHearsOfTheOtherGoingAway() throws Exception {
        listen();
        dial();
        accepted.get();
        client.close();
        assertThat(serverHeard.closed.get().getCode()).isEqualTo(Status.Code.CANCELLED);
    }

    @Test
    void g2ANewLinkDoesNotWaitOutTheBackOffOfEarlierFailures() throws Exception {
        for (int i = 0; i < 20; i++) {
            var refused = new Heard<LogUpdate>();
            client.execute(() -> client.environment(null).dialer().dial(address, METHOD, refused));
            assertThat(refused.closed.get().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
        }
        listen();
        dial();
        assertThat(CompletableFuture.anyOf(accepted, clientHeard.closed).get()).isInstanceOf(Link.class);
    }

    @Test
    void g1ALinkWhoseReaderHasStoppedTurnsUnwritableWithinItsWindow() throws Exception {
        listen();
        dial();
        Link<LogUpdate> link = accepted.get();
        var frozen = new CountDownLatch(1);
        var thawed = new CountDownLatch(1);
        client.execute(() -> {
            frozen.countDown();
            Uninterruptibles.awaitUninterruptibly(thawed);
        });
        frozen.await();
        var mebibyte = LogUpdate.newBuilder()
                .setImageChunk(ByteString.copyFrom(new byte[1 << 20]))
                .build();
        var sent = new AtomicInteger();
        for (int turn = 0; turn < 1000; turn++) {
            CompletableFuture.runAsync(
                            () -> {
                                if (link.writable()) {
                                    link.send(mebibyte);
                                    sent.incrementAndGet();
                                }
                            },
                            server)
                    .get();
        }
        thawed.countDown();
        assertThat(sent.get()).isBetween(1, (Tuning.WINDOW_BYTES >> 20) + 1);
        for (int i = 0; i < sent.get(); i++) {
            assertThat(clientHeard.messages.take()).isEqualTo(mebibyte);
        }
    }

    @Test
    void aDialledLinkStaysWritableThroughABurstUpToItsLimitAndThenSaysWhenItHasDrained() throws Exception {
        listen();
        Link<FollowRequest> link = dial();
        clientHeard.writable.take();
        var padded = FollowRequest.newBuilder()
                .setUnknownFields(UnknownFieldSet.newBuilder()
                        .addField(
                                99,
                                UnknownFieldSet.Field.newBuilder()
                                        .addLengthDelimited(ByteString.copyFrom(new byte[1 << 20]))
                                        .build())
                        .build())
                .build();
        int sent = CompletableFuture.supplyAsync(
                        () -> {
                            clientHeard.writable.clear();
                            int count = 0;
                            for (; link.writable(); count++) {
                                link.send(padded);
                            }
                            return count;
                        },
                        client)
                .get();
        assertThat(sent).isEqualTo(16);
        clientHeard.writable.take();
        assertThat(CompletableFuture.supplyAsync(link::writable, client).get()).isTrue();
    }

    @Test
    void aTaskThatThrowsHaltsTheLoopAndBreaksItsLinks() throws Exception {
        listen();
        dial();
        accepted.get();
        server.execute(() -> verify(false, "a broken invariant"));
        assertThatThrownBy(() -> server.halted().get(30, SECONDS)).hasRootCauseMessage("a broken invariant");
        assertThat(clientHeard.closed.get().isOk()).isFalse();
    }

    @Test
    void refusesATakenPortAndTheOpenNetwork() {
        listen();
        assertThatThrownBy(this::listen)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(address.toString());
        assertThatThrownBy(() -> GrpcListener.resolve(new Address("0.0.0.0", 1), false))
                .hasMessageContaining("--insecure");
    }

    private void listen() {
        GrpcListener.start(
                server,
                GrpcListener.resolve(address, false),
                null,
                List.of(new Endpoint<>(METHOD, Endpoint.EVERY_ROLE, (link, caller) -> {
                    accepted.complete(link);
                    return serverHeard;
                })),
                List.of(),
                server);
    }

    private Link<FollowRequest> dial() {
        return CompletableFuture.supplyAsync(
                        () -> client.environment(null).dialer().dial(address, METHOD, clientHeard), client)
                .join();
    }
}
