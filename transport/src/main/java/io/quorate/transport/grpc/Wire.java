package io.quorate.transport.grpc;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.base.Throwables;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.channel.ChannelDuplexHandler;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.quorate.transport.tls.Distrust;
import io.quorate.transport.tls.Tls;
import java.net.InetSocketAddress;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Sits between a socket and gRPC, to see what gRPC does not tell: whether the other end speaks TLS at all, and how the
 * handshake went. It closes the connection once the other end's certificate is no longer good. The whole connection has
 * to go, since only a new handshake can show a renewed one.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Adding a listener cannot fail, and a failed close leaves nothing to do.
abstract class Wire extends ChannelDuplexHandler {
    static final byte TLS_ALERT = 21;
    private static final byte TLS_HANDSHAKE = 22;

    final @Nullable Tls tls;
    final RefusalLog log;
    private boolean heard;

    Wire(@Nullable Tls tls, RefusalLog log) {
        this.tls = tls;
        this.log = log;
    }

    /** One end speaks TLS and the other does not. */
    abstract void onMismatch(ChannelHandlerContext context);

    abstract void onHandshakeFailed(ChannelHandlerContext context, Throwable cause);

    void onHandshakeDone(ChannelHandlerContext context, Tls tls) {}

    /** Takes what is read, before gRPC does. */
    final void inspect(ChannelHandlerContext context, Object message) {
        if (!heard && message instanceof ByteBuf bytes && bytes.isReadable()) {
            heard = true;
            byte first = bytes.getByte(bytes.readerIndex());
            if ((first == TLS_HANDSHAKE || first == TLS_ALERT) != (tls != null)) {
                onMismatch(context);
            } else if (tls != null) {
                followHandshake(context, tls);
            }
        }
    }

    private void followHandshake(ChannelHandlerContext context, Tls tls) {
        SslHandler handler = verifyNotNull(context.pipeline().get(SslHandler.class));
        handler.handshakeFuture().addListener(handshake -> {
            if (handshake.isSuccess()) {
                onHandshakeDone(context, tls);
                keepChecking(context, tls, handler.engine().getSession());
            } else {
                onHandshakeFailed(context, handshake.cause());
            }
        });
    }

    private void keepChecking(ChannelHandlerContext context, Tls tls, SSLSession session) {
        long periodMs = Tls.CHECK_EVERY.toMillis();
        Runnable check = () -> {
            String why = tls.whyDistrusted(session);
            if (why != null) {
                log.warn("Closed the connection with %s. %s".formatted(peerOf(context), why));
                context.close();
            }
        };
        Future<?> checks = context.executor().scheduleWithFixedDelay(check, periodMs, periodMs, TimeUnit.MILLISECONDS);
        context.channel().closeFuture().addListener(closed -> checks.cancel(false));
    }

    static String peerOf(ChannelHandlerContext context) {
        return context.channel().remoteAddress() instanceof InetSocketAddress remote
                ? Callers.ipOf(remote.getAddress())
                : "a lost peer";
    }

    /** Why this end refused the other's certificate, if that is the failure's cause. */
    static @Nullable String distrustIn(Throwable failure) {
        return Throwables.getRootCause(failure) instanceof Distrust distrust ? distrust.getMessage() : null;
    }

    /** Whether the other end refused this one's certificate. Java gives the alert only as text. */
    static boolean isTurnedAway(Throwable failure) {
        return String.valueOf(Throwables.getRootCause(failure).getMessage())
                .matches(".*Received fatal alert: \\w*(certificate|unknown_ca).*");
    }
}
