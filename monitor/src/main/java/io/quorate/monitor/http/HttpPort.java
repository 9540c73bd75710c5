package io.quorate.monitor.http;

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
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpDecoderConfig;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpServerCodec;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.grpc.netty.shaded.io.netty.util.concurrent.Future;
import io.quorate.transport.Address;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.tls.Tls;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Listens for HTTP or HTTPS. No connection holds a thread or outlives its limits, so none can keep a probe waiting. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a connection to close.
public final class HttpPort implements AutoCloseable {
    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("quorate-http", true), NioIoHandler.newFactory());
    private final ChannelGroup sockets = new DefaultChannelGroup(group.next(), true);
    private final @Nullable Tls tls;
    private final HttpLimits limits;
    private final Site site;
    private final Set<Exchange> oldestFirst = new LinkedHashSet<>();

    private HttpPort(@Nullable Tls tls, HttpLimits limits, Site site) {
        this.tls = tls;
        this.limits = limits;
        this.site = site;
    }

    /**
     * Serves the site until closed.
     *
     * @throws ConfigurationException if the address cannot be bound
     */
    public static HttpPort open(InetSocketAddress socket, @Nullable Tls tls, HttpLimits limits, Site site) {
        var port = new HttpPort(tls, limits, site);
        ChannelFuture bound = new ServerBootstrap()
                .group(port.group)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        port.accept(channel);
                    }
                })
                .bind(socket)
                .awaitUninterruptibly();
        port.sockets.add(bound.channel());
        if (!bound.isSuccess()) {
            port.close();
            throw new ConfigurationException(
                    "Cannot serve HTTP on %s: %s. Stop what is using it, or give --http another address."
                            .formatted(
                                    new Address(socket.getHostString(), socket.getPort()),
                                    bound.cause().getMessage()),
                    bound.cause());
        }
        return port;
    }

    private void accept(SocketChannel channel) {
        if (oldestFirst.size() >= limits.connections()) {
            makeRoom();
        }
        var exchange = new Exchange(channel, tls, site);
        oldestFirst.add(exchange);
        sockets.add(channel);
        Future<?> expiry =
                channel.eventLoop().schedule(exchange::close, limits.lifetime().toMillis(), TimeUnit.MILLISECONDS);
        channel.closeFuture().addListener(closed -> {
            expiry.cancel(false);
            oldestFirst.remove(exchange);
        });
        if (tls != null) {
            SSLEngine engine = tls.sslContext().createSSLEngine();
            engine.setUseClientMode(false);
            // Probes come with no certificate, so the site decides who needs one.
            engine.setWantClientAuth(true);
            channel.pipeline().addLast(new SslHandler(engine));
        }
        var sizes = new HttpDecoderConfig()
                .setMaxInitialLineLength(limits.headBytes())
                .setMaxHeaderSize(limits.headBytes());
        channel.pipeline().addLast(new HttpServerCodec(sizes), exchange);
    }

    /** Refusing the newcomer instead would let idle connections shut the probes out. */
    private void makeRoom() {
        Exchange evicted = oldestFirst.stream()
                .filter(exchange -> !exchange.isWaitingForSite())
                .findFirst()
                .orElse(oldestFirst.iterator().next());
        oldestFirst.remove(evicted);
        evicted.close();
    }

    @Override
    public void close() {
        // A loop that is shut down with no quiet period may leave its sockets open.
        sockets.close().awaitUninterruptibly();
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
