package io.quorate.transport.grpc;

import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.ServerChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.Epoll;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import java.util.concurrent.ThreadFactory;

/** Netty's epoll where there is one. On Java's own selector it spins for up to half a millisecond before each timer. */
@SuppressWarnings("deprecation") // The groups' successor is not in the older gRPC that a host program may pin.
final class Sockets {
    private Sockets() {}

    static EventLoopGroup newLoop(ThreadFactory thread) {
        // A conditional expression would name their common superclass, which that older gRPC lacks too.
        if (Epoll.isAvailable()) {
            return new EpollEventLoopGroup(1, thread);
        }
        return new NioEventLoopGroup(1, thread);
    }

    static Channel newSocket() {
        return Epoll.isAvailable() ? new EpollSocketChannel() : new NioSocketChannel();
    }

    static ServerChannel newServerSocket() {
        return Epoll.isAvailable() ? new EpollServerSocketChannel() : new NioServerSocketChannel();
    }
}
