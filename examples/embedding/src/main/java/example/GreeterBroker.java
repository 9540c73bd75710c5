package example;

import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.quorate.broker.BrokerSettings;
import io.quorate.broker.QuorateBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A program with a gRPC server of its own, which is also a broker and answers from the broker's cache. */
public final class GreeterBroker implements AutoCloseable {
    private final QuorateBroker broker;
    private final Server server;

    public GreeterBroker(BrokerSettings settings) throws IOException {
        broker = QuorateBroker.start(settings);
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(new Greeter())
                .build()
                .start();
    }

    public int greeterPort() {
        return server.getPort();
    }

    @Override
    public void close() {
        server.shutdownNow();
        broker.close();
    }

    private final class Greeter extends GreeterGrpc.GreeterImplBase {
        @Override
        public void greet(Visitor visitor, StreamObserver<Greeting> answer) {
            String text = "Hello, %s. Partitions: %d."
                    .formatted(visitor.getName(), broker.image().partitionCount());
            answer.onNext(Greeting.newBuilder().setText(text).build());
            answer.onCompleted();
        }
    }
}
