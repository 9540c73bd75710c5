package io.quorate.transport.grpc;

import static com.google.common.base.Verify.verifyNotNull;

import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallExecutorSupplier;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ServerChannel;
import io.quorate.transport.Address;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.Endpoint;
import io.quorate.transport.SocketErrors;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Serves endpoints on a port. */
public final class GrpcListener {
    private static final int MAX_CALLS_PER_CONNECTION = 1024;

    private GrpcListener() {}

    /**
     * Finds the socket address to listen on.
     *
     * @throws ConfigurationException if the host is unknown, or would be open to the network without {@code insecure}
     */
    public static InetSocketAddress resolve(Address address, boolean insecure) {
        var socket = new InetSocketAddress(address.host(), address.port());
        if (socket.isUnresolved()) {
            throw new ConfigurationException(
                    "Cannot listen on %s: the host name is unknown. Give one of this machine's addresses."
                            .formatted(address));
        }
        if (!insecure && !socket.getAddress().isLoopbackAddress()) {
            throw new ConfigurationException(("Listening on %s would let anyone on the network in, as there is no TLS."
                            + " Give --tls-dir, listen on 127.0.0.1, or pass --insecure on a network that you trust.")
                    .formatted(address));
        }
        return socket;
    }

    /**
     * Serves the endpoints, and any other services on their own executor, until the loop halts.
     *
     * @throws ConfigurationException if the address cannot be bound, or the certificate has the wrong role for the endpoints
     */
    public static void start(
            EventLoop loop,
            InetSocketAddress socket,
            @Nullable Tls tls,
            List<Endpoint<?, ?>> endpoints,
            List<ServerServiceDefinition> others,
            Executor othersExecutor) {
        if (tls != null) {
            endpoints.forEach(endpoint -> tls.requireRole(GrpcTls.serverRoleFor(endpoint.method())));
            keepFresh(loop, tls);
        }
        var builder = NettyServerBuilder.forAddress(socket, GrpcTls.forListener(tls))
                .bossEventLoopGroup(loop.group())
                .workerEventLoopGroup(loop.group())
                .channelFactory(() -> newServerSocket(loop, tls))
                .executor(loop::submit)
                .flowControlWindow(Tuning.WINDOW_BYTES)
                .maxConcurrentCallsPerConnection(MAX_CALLS_PER_CONNECTION)
                .keepAliveTime(Tuning.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
                .permitKeepAliveTime(Tuning.PERMITTED_KEEPALIVE_SECONDS, TimeUnit.SECONDS);
        Map<String, List<Endpoint<?, ?>>> services = endpoints.stream()
                .collect(Collectors.groupingBy(
                        endpoint -> verifyNotNull(endpoint.method().getServiceName())));
        services.forEach((name, methods) -> builder.addService(define(loop, name, methods)));
        others.forEach(service -> builder.addService(ServerInterceptors.intercept(service, Callers.IDENTIFY)));
        builder.callExecutor(new ServerCallExecutorSupplier() {
            @Override
            public <Q, R> @Nullable Executor getExecutor(ServerCall<Q, R> call, Metadata headers) {
                return services.containsKey(call.getMethodDescriptor().getServiceName()) ? null : othersExecutor;
            }
        });
        try {
            Server server = builder.build().start();
            loop.onHalt(server::shutdownNow);
        } catch (IOException e) {
            throw new ConfigurationException(
                    "Cannot listen on %s: %s. Stop what is using it, or choose another address."
                            .formatted(new Address(socket.getHostString(), socket.getPort()), SocketErrors.describe(e)),
                    e);
        }
    }

    /** So that a node that nobody calls still warns of its certificate's expiry. */
    private static void keepFresh(EventLoop loop, Tls tls) {
        loop.schedule(Tls.CHECK_EVERY.toMillis(), () -> {
            tls.refresh();
            keepFresh(loop, tls);
        });
    }

    private static ServerChannel newServerSocket(EventLoop loop, @Nullable Tls tls) {
        var socket = Sockets.newServerSocket();
        var log = new RefusalLog(loop::monotonicMs);
        socket.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object accepted) {
                ((Channel) accepted).pipeline().addFirst(new AcceptedWire(tls, log));
                context.fireChannelRead(accepted);
            }
        });
        return socket;
    }

    private static ServerServiceDefinition define(EventLoop loop, String name, List<Endpoint<?, ?>> methods) {
        // Reflection finds a service's schema through any of its methods'.
        var descriptor = ServiceDescriptor.newBuilder(name)
                .setSchemaDescriptor(methods.get(0).method().getSchemaDescriptor());
        methods.forEach(endpoint -> descriptor.addMethod(endpoint.method()));
        var service = ServerServiceDefinition.builder(descriptor.build());
        methods.forEach(endpoint -> add(loop, endpoint, service));
        return service.build();
    }

    private static <Q, R> void add(EventLoop loop, Endpoint<Q, R> endpoint, ServerServiceDefinition.Builder service) {
        service.addMethod(endpoint.method(), (call, headers) -> AcceptedLink.accept(loop, endpoint, call));
    }
}
