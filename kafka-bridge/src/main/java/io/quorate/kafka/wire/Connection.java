package io.quorate.kafka.wire;

import com.google.common.base.Throwables;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.buffer.ByteBufUtil;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.SimpleChannelInboundHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.SocketChannel;
import io.grpc.netty.shaded.io.netty.handler.ssl.NotSslRecordException;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.grpc.netty.shaded.io.netty.handler.timeout.IdleStateEvent;
import io.quorate.proto.Principals;
import io.quorate.proto.api.Principal;
import io.quorate.transport.grpc.RefusalLog;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** One caller's frames, answered in order. Whatever goes wrong here closes this connection, and no other. */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure ends in the connection's close.
final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
    private final SocketChannel channel;
    private final String peer;
    private final @Nullable Tls tls;
    private final Session session;
    private final RefusalLog log;
    private final Deque<ByteBuffer> unread = new ArrayDeque<>();
    private boolean busy;

    Connection(SocketChannel channel, @Nullable Tls tls, Session session, RefusalLog log) {
        this.channel = channel;
        this.peer = channel.remoteAddress().getAddress().getHostAddress();
        this.tls = tls;
        this.session = session;
        this.log = log;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
        unread.add(ByteBuffer.wrap(ByteBufUtil.getBytes(frame)));
        serveNext();
    }

    private void serveNext() {
        if (!busy && !unread.isEmpty() && channel.isActive()) {
            busy = true;
            CompletableFuture.completedFuture(unread.remove())
                    .thenApply(Frame::parse)
                    .thenCompose(frame -> session.answer(frame, caller()).thenApply(frame::answer))
                    .whenComplete((response, failure) -> {
                        if (failure == null) {
                            send(response);
                        } else {
                            close(failure);
                        }
                    });
        }
        channel.config().setAutoRead(unread.isEmpty());
    }

    private Principal caller() {
        if (tls == null) {
            return Principals.UNCHECKED;
        }
        SSLSession handshake = channel.pipeline().get(SslHandler.class).engine().getSession();
        String distrust = tls.whyDistrusted(handshake);
        if (distrust != null) {
            throw new SecurityException(distrust);
        }
        return Tls.principalOf(handshake, peer);
    }

    /** The next request waits until this has left, so a caller that does not read holds one response at most. */
    private void send(ByteBuffer response) {
        channel.writeAndFlush(Unpooled.wrappedBuffer(
                        Unpooled.copyInt(response.remaining()), Unpooled.wrappedBuffer(response)))
                .addListener(sent -> channel.eventLoop().execute(() -> {
                    busy = false;
                    serveNext();
                }));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // Anything that a decoder finds comes wrapped. The rest are connections that broke.
        if (cause instanceof IOException) {
            channel.close();
        } else {
            close(cause);
        }
    }

    private void close(Throwable cause) {
        Throwable root = Throwables.getRootCause(cause);
        String why = root instanceof NotSslRecordException
                ? "It does not use TLS"
                : Objects.requireNonNullElse(root.getMessage(), root.toString());
        log.warn("Closed the Kafka connection with %s: %.200s".formatted(peer, why.replaceAll("\\p{Cc}", "?")));
        channel.close();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent) {
            channel.close();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        session.closed();
    }
}
