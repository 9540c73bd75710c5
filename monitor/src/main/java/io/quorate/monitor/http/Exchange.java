package io.quorate.monitor.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.ChannelFuture;
import io.grpc.netty.shaded.io.netty.channel.ChannelFutureListener;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.SimpleChannelInboundHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.SocketChannel;
import io.grpc.netty.shaded.io.netty.handler.codec.TooLongFrameException;
import io.grpc.netty.shaded.io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpHeaderValues;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpMethod;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpObject;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpRequest;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpResponseStatus;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpUtil;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpVersion;
import io.grpc.netty.shaded.io.netty.handler.codec.http.QueryStringDecoder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.quorate.proto.Principals;
import io.quorate.proto.api.Principal;
import io.quorate.transport.tls.Tls;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, which carries one request and its answer. Nothing is read once the request's head has come. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends in the connection's close.
final class Exchange extends SimpleChannelInboundHandler<HttpObject> {
    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
    private static final Page MALFORMED = Page.text(400, "This is not a well-formed HTTP request.");

    private final SocketChannel channel;
    private final @Nullable Tls tls;
    private final Site site;
    private boolean asked;
    private boolean answered;

    Exchange(SocketChannel channel, @Nullable Tls tls, Site site) {
        this.tls = tls;
        this.channel = channel;
        this.site = site;
    }

    boolean isWaitingForSite() {
        return asked && !answered;
    }

    /** Closes beneath TLS, whose farewell would wait for a caller that does not read. */
    void close() {
        if (channel.isOpen()) {
            channel.pipeline().firstContext().close();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (asked || !(message instanceof HttpRequest request)) {
            return;
        }
        asked = true;
        channel.config().setAutoRead(false);
        Page refusal = refusalOf(request);
        if (refusal != null) {
            // Closing with input unread resets the connection, and the caller might never see why. It expires instead.
            send(refusal);
            return;
        }
        try {
            var uri = new URI(request.uri());
            serve(new Target(
                    Objects.requireNonNullElse(uri.getPath(), ""),
                    new QueryStringDecoder(uri).parameters(),
                    request.headers().get(HttpHeaderNames.HOST, "")));
        } catch (URISyntaxException e) {
            send(MALFORMED);
        }
    }

    private static @Nullable Page refusalOf(HttpRequest request) {
        if (request.decoderResult().cause() instanceof TooLongFrameException) {
            return Page.text(431, "The request's address or headers are too long.");
        } else if (request.decoderResult().isFailure()) {
            return MALFORMED;
        } else if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            return Page.text(405, "Only GET and HEAD are served.");
        } else if (HttpUtil.getContentLength(request, 0L) > 0 || HttpUtil.isTransferEncodingChunked(request)) {
            return Page.text(413, "A request may have no body.");
        }
        return null;
    }

    private void serve(Target target) {
        CompletableFuture.completedFuture(target)
                .thenCompose(found -> site.get(found, caller()))
                .exceptionally(bug -> {
                    LOG.error("An HTTP request hit a bug", bug);
                    return Page.text(500, "This is a bug in Quorate. The node's log has more.");
                })
                .thenAcceptAsync(page -> send(page).addListener(ChannelFutureListener.CLOSE), channel.eventLoop());
    }

    private @Nullable Principal caller() {
        if (tls == null) {
            return Principals.UNCHECKED;
        }
        SSLSession session = channel.pipeline().get(SslHandler.class).engine().getSession();
        // A resumed session was checked by the dates and authorities of its first handshake.
        return tls.whyDistrusted(session) == null
                ? Tls.principalOf(session, channel.remoteAddress().getAddress().getHostAddress())
                : null;
    }

    private ChannelFuture send(Page page) {
        answered = true;
        byte[] body = page.body().getBytes(UTF_8);
        var response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(page.status()), Unpooled.wrappedBuffer(body));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, page.contentType())
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length)
                .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .set(HttpHeaderNames.ALLOW, "GET, HEAD")
                .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'")
                .set("x-content-type-options", "nosniff");
        return channel.writeAndFlush(response);
    }

    /** A caller that hangs up or fails its handshake is not the node's trouble, and must not be able to fill its log. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Dropped the HTTP connection from {}", channel.remoteAddress(), cause);
        channel.close();
    }
}
