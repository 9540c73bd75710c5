package io.quorate.transport.grpc;

import com.google.common.base.Throwables;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollChannelOption;
import io.quorate.proto.api.Principal.Role;
import io.quorate.transport.Address;
import io.quorate.transport.Dialer;
import io.quorate.transport.Link;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Dials over gRPC. Used on its loop's thread alone, and its links close when the loop halts. */
final class GrpcDialer implements Dialer {
    /** Above what Raft and the client keep in flight, so that only a stuck link turns unwritable. */
    private static final int WRITABLE_BELOW_BYTES = 16 << 20;

    private final EventLoop loop;
    private final @Nullable Tls tls;
    private final RefusalLog log;
    private final Map<Role, ChannelCredentials> credentials = new EnumMap<>(Role.class);
    private final Set<DialledLink<?, ?>> open = new HashSet<>();

    GrpcDialer(EventLoop loop, @Nullable Tls tls) {
        this.loop = loop;
        this.tls = tls;
        this.log = new RefusalLog(loop::monotonicMs);
        loop.onHalt(() -> List.copyOf(open).forEach(link -> link.close(Status.CANCELLED)));
    }

    @Override
    public <Q, R> Link<Q> dial(Address address, MethodDescriptor<Q, R> method, Link.Listener<R> listener) {
        var link = new DialledLink<>(address, method, new Backlog(WRITABLE_BELOW_BYTES));
        open.add(link);
        link.call.start(link.new Events(), new Metadata());
        link.listen(listener);
        return link;
    }

    private final class DialledLink<Q, R> extends GrpcLink<Q, R> {
        private final Address address;
        private final ManagedChannel channel;
        private final ClientCall<Q, R> call;
        private final boolean sendsOneMessage;
        private @Nullable String refusal;

        DialledLink(Address address, MethodDescriptor<Q, R> method, Backlog backlog) {
            super(loop, backlog);
            ChannelCredentials toServer =
                    credentials.computeIfAbsent(GrpcTls.serverRoleFor(method), role -> GrpcTls.toServer(role, tls));
            this.address = address;
            this.channel = NettyChannelBuilder.forAddress(address.host(), address.port(), toServer)
                    .eventLoopGroup(loop.group())
                    .channelFactory(() -> {
                        var socket = Sockets.newSocket();
                        socket.pipeline().addFirst(new DialledWire(backlog, why -> refusal = why, tls, log));
                        return socket;
                    })
                    .executor(loop::submit)
                    .disableRetry()
                    .flowControlWindow(Tuning.WINDOW_BYTES)
                    .keepAliveTime(Tuning.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
                    // Older gRPC sets this with keep-alive even on a socket that lacks it, and Netty warns on each
                    // dial.
                    .withOption(EpollChannelOption.TCP_USER_TIMEOUT, null)
                    .build();
            this.call = channel.newCall(method, CallOptions.DEFAULT);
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

        private Status explain(Status status) {
            if (refusal != null) {
                log.warn("No connection with %s. %s".formatted(address, refusal));
                return Status.UNAUTHENTICATED.withDescription(refusal);
            }
            // gRPC says UNKNOWN or INTERNAL for some of these, depending on the instant at which the socket closed.
            Throwable cause = status.getCause();
            return cause != null && Throwables.getRootCause(cause) instanceof IOException
                    ? Status.UNAVAILABLE
                            .withDescription(status.getDescription())
                            .withCause(cause)
                    : status;
        }

        private final class Events extends ClientCall.Listener<R> {
            /** A name may have several addresses, of which one refused and the next did not. */
            @Override
            public void onHeaders(Metadata headers) {
                refusal = null;
            }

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
                ended(explain(status));
            }
        }
    }
}
