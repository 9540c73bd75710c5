package io.quorate.transport.grpc;

import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ChannelPromise;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.quorate.transport.tls.Tls;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The dialling end of a connection, which carries one link. It tells a refusal from a connection that merely broke. */
final class DialledWire extends Wire {
    private final Backlog backlog;
    private final Consumer<String> onRefusal;

    DialledWire(Backlog backlog, Consumer<String> onRefusal, @Nullable Tls tls, RefusalLog log) {
        super(tls, log);
        this.backlog = backlog;
        this.onRefusal = onRefusal;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        inspect(context, message);
        context.fireChannelRead(message);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is the promise.
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof ByteBuf bytes) {
            backlog.drained(bytes.readableBytes());
        }
        context.write(message, promise);
    }

    @Override
    void onMismatch(ChannelHandlerContext context) {
        onRefusal.accept(
                tls == null
                        ? "The server needs TLS, and no certificate was given. Pass --tls-dir."
                        : "The server does not use TLS. Leave out --tls-dir and QUORATE_TLS_DIR, or start it with one.");
    }

    @Override
    void onHandshakeFailed(ChannelHandlerContext context, Throwable cause) {
        String distrust = distrustIn(cause);
        if (distrust != null) {
            onRefusal.accept("The server's certificate " + distrust);
        }
    }

    /** In TLS 1.3 a client's handshake is over before the server has judged its certificate. */
    @Override
    void onHandshakeDone(ChannelHandlerContext context, Tls tls) {
        String decrypter = context.pipeline().context(SslHandler.class).name();
        context.pipeline().addAfter(decrypter, null, new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext next, Throwable cause) {
                if (isTurnedAway(cause)) {
                    onRefusal.accept(tls.whyTurnedAway());
                }
                next.fireExceptionCaught(cause);
            }
        });
    }
}
