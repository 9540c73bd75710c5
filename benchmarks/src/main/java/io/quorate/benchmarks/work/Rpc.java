package io.quorate.benchmarks.work;

import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.quorate.transport.Address;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Plain gRPC, set up in one way for Quorate and for etcd. */
public final class Rpc implements AutoCloseable {
    private final ManagedChannel channel;

    public Rpc(Address address, ChannelCredentials credentials) {
        channel = Grpc.newChannelBuilderForAddress(address.host(), address.port(), credentials)
                .proxyDetector(target -> null)
                .directExecutor()
                .build();
    }

    public ManagedChannel channel() {
        return channel;
    }

    /** The last answer of the call that is given the observer. */
    public static <R> CompletableFuture<R> call(Consumer<StreamObserver<R>> start) {
        var outcome = new CompletableFuture<R>();
        var last = new AtomicReference<R>();
        start.accept(observer(last::set, outcome::completeExceptionally, () -> outcome.complete(last.get())));
        return outcome;
    }

    public static <R> StreamObserver<R> observer(Consumer<R> onMessage, Consumer<Throwable> onError, Runnable onEnd) {
        return new StreamObserver<>() {
            @Override
            public void onNext(R message) {
                onMessage.accept(message);
            }

            @Override
            public void onError(Throwable failure) {
                onError.accept(failure);
            }

            @Override
            public void onCompleted() {
                onEnd.run();
            }
        };
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
