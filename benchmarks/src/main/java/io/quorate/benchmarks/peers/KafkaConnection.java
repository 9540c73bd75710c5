package io.quorate.benchmarks.peers;

import io.quorate.benchmarks.process.Time;
import io.quorate.transport.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/**
 * One connection in Kafka's protocol, with no retry or back-off. It carries one call at a time, as Kafka reads no request
 * from a connection until it has answered the last.
 */
final class KafkaConnection implements AutoCloseable {
    private final AsynchronousSocketChannel socket;
    private ByteBuffer incoming = ByteBuffer.allocate(256);

    KafkaConnection(Address address, AsynchronousChannelGroup group) throws Exception {
        socket = AsynchronousSocketChannel.open(group);
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        try {
            Time.await(socket.connect(new InetSocketAddress(address.host(), address.port())));
        } catch (ExecutionException refused) {
            socket.close();
            throw refused;
        }
    }

    <R> CompletableFuture<R> call(ApiMessage request, int version, Class<R> answerType) {
        var header = new RequestHeader(ApiKeys.forId(request.apiKey()), (short) version, "bench", 0);
        ByteBuffer body = RequestUtils.serialize(header.data(), header.headerVersion(), request, (short) version);
        var answer = new CompletableFuture<ByteBuffer>();
        send(
                ByteBuffer.allocate(Integer.BYTES + body.remaining())
                        .putInt(body.remaining())
                        .put(body)
                        .flip(),
                answer);
        return answer.thenApply(bytes ->
                answerType.cast(AbstractResponse.parseResponse(bytes, header).data()));
    }

    private void send(ByteBuffer frame, CompletableFuture<ByteBuffer> answer) {
        socket.write(frame, answer, then(() -> {
            if (frame.hasRemaining()) {
                send(frame, answer);
            } else {
                incoming.clear();
                receive(answer);
            }
        }));
    }

    private void receive(CompletableFuture<ByteBuffer> answer) {
        socket.read(incoming, answer, then(() -> {
            int length = Integer.BYTES + (incoming.position() < Integer.BYTES ? 0 : incoming.getInt(0));
            if (incoming.position() == length && length > Integer.BYTES) {
                answer.complete(incoming.flip().position(Integer.BYTES));
                return;
            }
            if (length > incoming.capacity()) {
                incoming = ByteBuffer.allocate(length).put(incoming.flip());
            }
            receive(answer);
        }));
    }

    private static CompletionHandler<Integer, CompletableFuture<ByteBuffer>> then(Runnable next) {
        return new CompletionHandler<>() {
            @Override
            public void completed(Integer bytes, CompletableFuture<ByteBuffer> answer) {
                if (bytes < 0) {
                    failed(new IOException("Kafka closed the connection"), answer);
                } else {
                    next.run();
                }
            }

            @Override
            public void failed(Throwable cause, CompletableFuture<ByteBuffer> answer) {
                answer.completeExceptionally(cause);
            }
        };
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
