package io.quorate.examples.kv;

import io.grpc.ConnectivityState;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One gRPC channel for each broker. */
final class Channels implements AutoCloseable {
    private final Map<String, ManagedChannel> byAddress = new ConcurrentHashMap<>();

    ManagedChannel to(String address) {
        ManagedChannel channel = byAddress.computeIfAbsent(
                address,
                target -> Grpc.newChannelBuilder(target, InsecureChannelCredentials.create())
                        .build());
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
