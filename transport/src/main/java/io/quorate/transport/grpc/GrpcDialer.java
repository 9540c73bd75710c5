package io.quorate.transport.grpc;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.quorate.transport.Address;
import io.quorate.transport.Dialer;
import io.quorate.transport.Link;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Dials over gRPC. Used on its loop's thread alone, and its links close when the loop halts. */
final class GrpcDialer implements Dialer {
    /** Above what Raft and the client keep in flight, so that only a stuck link turns unwritable. */
    private static final int WRITABLE_BELOW_BYTES = 16 << 20;

    private final EventLoop loop;
    private final Set<DialledLink<?, ?>> open = new HashSet<>();

    GrpcDialer(EventLoop loop) {
        this.loop = loop;
        loop.onHalt(() -> List.copyOf(open).forEach(link -> link.close(Status.CANCELLED)));
    }

    @Override
    public <Q, R> Link<Q> dial(Address address, MethodDescriptor<Q, R> method, Link.Listener<R> listener) {
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        address.host(), address.port(), InsecureChannelCredentials.create())
                .eventLoopGroup(loop.group())
                .channelType(NioSocketChannel.class)
                .executor(loop::submit)
                .disableRetry()
                .flowControlWindow(Tuning.WINDOW_BYTES)
                .keepAliveTime(Tuning.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
                .build();
        var link = new DialledLink<>(channel, method);
        open.add(link);
        link.call.start(link.new Events(), new Metadata());
        link.listen(listener);
        return link;
    }

    private final class DialledLink<Q, R> extends GrpcLink<Q, R> {
        private final ManagedChannel channel;
        private final ClientCall<Q, R> call;
        private final boolean sendsOneMessage;

        DialledLink(ManagedChannel channel, MethodDescriptor<Q, R> method) {
            super(loop);
            this.channel = channel;
            this.call = channel.newCall(method, CallOptions.DEFAULT.withOnReadyThreshold(WRITABLE_BELOW_BYTES));
            this.sendsOneMessage = method.getType().clientSendsOneMessage();
        }

        @Override
        void sendOnCall(Q message) {
            call.sendMessage(message);
            if (sendsOneMessage) {
                call.halfClose();
            }
        }

        @Override
        boolean isCallReady() {
            return call.isReady();
        }

        @Override
        boolean requestFromCall() {
            call.request(1);
            return true;
        }

        @Override
        void closeCall(Status reason) {
            open.remove(this);
            channel.shutdownNow();
        }

        private final class Events extends ClientCall.Listener<R> {
            @Override
            public void onMessage(R message) {
                received(message);
            }

            @Override
            public void onReady() {
                becameReady();
            }

            @Override
            public void onClose(Status status, Metadata trailers) {
                closeCall(status);
                ended(status);
            }
        }
    }
}
