package io.quorate.transport.grpc;

import com.google.common.base.Throwables;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelPromise;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandshakeTimeoutException;
import io.grpc.netty.shaded.io.netty.util.ReferenceCountUtil;
import io.quorate.transport.tls.Tls;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The serving end of a connection. It logs why it refuses a caller, and sees to it that the caller hears. */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails, the connection closes.
final class AcceptedWire extends Wire {
    /** A fatal {@code unexpected_message}, by which a caller in plain text can tell that this is a TLS port. */
    private static final byte[] NOT_TLS_ALERT = {TLS_ALERT, 3, 3, 0, 2, 2, 10};

    private static final long LINGER_MS = 2000;

    private boolean refused;

    AcceptedWire(@Nullable Tls tls, RefusalLog log) {
        super(tls, log);
    }

    @Override
    void onMismatch(ChannelHandlerContext context) {
        if (tls == null) {
            refuse(context, "It uses TLS, and this node was started without --tls-dir.");
        } else {
            context.writeAndFlush(Unpooled.copiedBuffer(NOT_TLS_ALERT));
            refuse(context, "It does not use TLS. Give it a certificate with --tls-dir.");
        }
    }

    @Override
    void onHandshakeFailed(ChannelHandlerContext context, Throwable cause) {
        String distrust = distrustIn(cause);
        if (distrust != null) {
            refuse(context, "Its certificate " + distrust);
        } else if (isTurnedAway(cause)) {
            refuse(context, "It does not accept this node's certificate. Its own error says why.");
        } else if (cause instanceof SSLException
                && !(cause instanceof SslHandshakeTimeoutException)
                && !isHangUp(cause)) {
            String detail = String.valueOf(Throwables.getRootCause(cause).getMessage());
            refuse(
                    context,
                    detail.contains("Empty client certificate chain")
                            ? "It showed no certificate."
                            : "The TLS handshake failed: %.200s.".formatted(detail.replaceAll("\\p{Cc}", "?")));
        }
    }

    /**
     * A client dials several controllers and drops all but one, so this is no fault. One that has yet to get the keys
     * says goodbye in plain text, which Java takes for a two-byte ciphertext.
     */
    private static boolean isHangUp(Throwable failure) {
        return String.valueOf(Throwables.getRootCause(failure).getMessage())
                .matches(".*(user_canceled|close_notify|AEAD cipher fragment \\(2\\)).*");
    }

    private void refuse(ChannelHandlerContext context, String why) {
        refused = true;
        log.warn("No connection with %s. %s".formatted(peerOf(context), why));
        context.executor().schedule(() -> context.close(), LINGER_MS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        inspect(context, message);
        if (refused) {
            ReferenceCountUtil.release(message);
        } else {
            context.fireChannelRead(message);
        }
    }

    /** Lets a refused caller hang up first. Closing on what it has yet to send would reset it before it reads the alert. */
    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        if (refused) {
            context.flush();
            context.channel().closeFuture().addListener(closed -> promise.trySuccess());
        } else {
            context.close(promise);
        }
    }
}
