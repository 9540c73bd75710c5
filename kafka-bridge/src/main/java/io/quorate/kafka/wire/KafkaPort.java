package io.quorate.kafka.wire;

import io.grpc.netty.shaded.io.netty.bootstrap.ServerBootstrap;
import io.grpc.netty.shaded.io.netty.channel.ChannelFuture;
import io.grpc.netty.shaded.io.netty.channel.ChannelInitializer;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.group.ChannelGroup;
import io.grpc.netty.shaded.io.netty.channel.group.DefaultChannelGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.SocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.grpc.netty.shaded.io.netty.handler.timeout.IdleStateHandler;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.quorate.transport.Address;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.SocketErrors;
import io.quorate.transport.grpc.RefusalLog;
import io.quorate.transport.tls.Tls;
import java.net.InetSocketAddress;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Listens for Kafka's protocol, with mutual TLS or none. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a connection to close.
public final class KafkaPort implements AutoCloseable {
    private static final int MAX_FRAME_BYTES = 16 << 20;
    private static final int MAX_CONNECTIONS = 16_384;
    private static final int MAX_IDLE_SECONDS = 600;

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("quorate-kafka", true), NioIoHandler.newFactory());
    private final ChannelGroup sockets = new DefaultChannelGroup(group.next(), true);
    private final RefusalLog log = new RefusalLog(System::currentTimeMillis);

    /** Where sessions run. */
    public ScheduledExecutorService thread() {
        return group;
    }

    /** For that thread alone. */
    public RefusalLog log() {
        return log;
    }

    /**
     * Serves each connection with a new session, until closed.
     *
     * @throws ConfigurationException if the address cannot be bound
     */
    public void listen(InetSocketAddress socket, @Nullable Tls tls, Supplier<Session> sessions) {
        ChannelFuture bound = new ServerBootstrap()
                .group(group)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        accept(channel, tls, sessions);
                    }
                })
                .bind(socket)
                .awaitUninterruptibly();
        sockets.add(bound.channel());
        if (!bound.isSuccess()) {
            throw new ConfigurationException(
                    "Cannot listen on %s: %s. Stop what is using it, or give --kafka-listen another address."
                            .formatted(
                                    new Address(socket.getHostString(), socket.getPort()),
                                    SocketErrors.describe(bound.cause())),
                    bound.cause());
        }
    }

    private void accept(SocketChannel channel, @Nullable Tls tls, Supplier<Session> sessions) {
        if (sockets.size() > MAX_CONNECTIONS) {
            log.warn("Refusing Kafka connections, as %d are open".formatted(MAX_CONNECTIONS));
            channel.close();
            return;
        }
        sockets.add(channel);
        if (tls != null) {
            SSLEngine engine = tls.sslContext().createSSLEngine();
            engine.setUseClientMode(false);
            engine.setNeedClientAuth(true);
            engine.setEnabledProtocols(new String[] {"TLSv1.3"});
            channel.pipeline().addLast(new SslHandler(engine));
        }
        channel.pipeline()
                .addLast(
                        new IdleStateHandler(0, 0, MAX_IDLE_SECONDS),
                        new LengthFieldBasedFrameDecoder(MAX_FRAME_BYTES, 0, Integer.BYTES, 0, Integer.BYTES),
                        new Connection(channel, tls, sessions.get(), log));
    }

    @Override
    public void close() {
        // A loop that is shut down with no quiet period may leave its sockets open.
        sockets.close().awaitUninterruptibly();
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
