package io.quorate.examples.kv;

import io.grpc.ChannelCredentials;
import io.grpc.ConnectivityState;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.quorate.proto.api.Principal;
import io.quorate.transport.grpc.GrpcTls;
import io.quorate.transport.tls.Tls;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One gRPC channel for each broker. */
final class Channels implements AutoCloseable {
    private final Map<String, ManagedChannel> byAddress = new ConcurrentHashMap<>();
    private final ChannelCredentials credentials;

    Channels(@Nullable Tls tls) {
        this.credentials = GrpcTls.toServer(Principal.Role.BROKER, tls);
    }

    static @Nullable Tls tlsFromEnvironment() {
        String directory = System.getenv().getOrDefault("QUORATE_TLS_DIR", "");
        return directory.isEmpty() ? null : Tls.fromDirectory(Path.of(directory));
    }

    ManagedChannel to(String address) {
        ManagedChannel channel = byAddress.computeIfAbsent(
                address, target -> Grpc.newChannelBuilder(target, credentials).build());
        // gRPC's own back-off grows to minutes, and would keep a restarted broker waiting.
        if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
            channel.resetConnectBackoff();
        }
        return channel;
    }

    @Override
    public void close() {
        byAddress.values().forEach(ManagedChannel::shutdownNow);
    }
}
