package io.quorate.jepsen.real;

import com.google.common.collect.Streams;
import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Address;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Calls any RPC through gRPC's own client, as a program in another language would. */
final class Caller implements AutoCloseable {
    private static final Metadata.Key<String> REASON =
            Metadata.Key.of("quorate-reason", Metadata.ASCII_STRING_MARSHALLER);

    /** The message that was waited for or, with none, how the call ended. */
    record Outcome(Message message, Status status, String reason) {
        boolean isDenied() {
            return reason.endsWith("_AUTHORIZATION_FAILED");
        }
    }

    private final ChannelCredentials credentials;
    private final Map<Address, ManagedChannel> channels = new HashMap<>();

    Caller(ChannelCredentials credentials) {
        this.credentials = credentials;
    }

    <Q, R> Outcome call(Address to, MethodDescriptor<Q, R> method, Message request, Predicate<Message> awaited) {
        ClientCall<Q, R> call = channels.computeIfAbsent(
                        to,
                        address -> Grpc.newChannelBuilderForAddress(address.host(), address.port(), credentials)
                                .build())
                .newCall(method, CallOptions.DEFAULT.withDeadlineAfter(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS));
        var outcome = new CompletableFuture<Outcome>();
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onMessage(R reply) {
                        if (reply instanceof Message message && awaited.test(message)) {
                            String reason = failureIn(message)
                                    .map(Failure::getReason)
                                    .map(Reason::name)
                                    .orElse("");
                            outcome.complete(new Outcome(message, Status.OK, reason));
                        }
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        outcome.complete(
                                new Outcome(null, status, Objects.requireNonNullElse(trailers.get(REASON), "")));
                    }
                },
                new Metadata());
        call.request(Integer.MAX_VALUE);
        call.sendMessage(method.parseRequest(request.toByteString().newInput()));
        if (method.getType().clientSendsOneMessage()) {
            call.halfClose();
        }
        try {
            return outcome.join();
        } finally {
            call.cancel("done", null);
        }
    }

    private static Optional<Failure> failureIn(Object value) {
        if (value instanceof Failure failure) {
            return Optional.of(failure);
        }
        Iterable<?> parts = value instanceof Message message
                ? message.getAllFields().values()
                : value instanceof Iterable<?> items ? items : List.of();
        return Streams.stream(parts).flatMap(part -> failureIn(part).stream()).findFirst();
    }

    @Override
    public void close() {
        channels.values().forEach(ManagedChannel::shutdownNow);
    }
}
