package io.quorate.jepsen.sim;

import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.quorate.proto.Principals;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Link;
import java.util.ArrayList;
import java.util.List;

/** A stream straight into one controller, past the network and the client, so a story sees just what that node says. */
final class Tap<Q, R> implements Link<R> {
    final List<R> heard = new ArrayList<>();
    private final SimProcess process;
    private Link.Listener<Q> server;
    private long readsLeft = Long.MAX_VALUE;

    /** Why the controller ended the stream, if it has. */
    Status closed;

    @SuppressWarnings("unchecked") // The method fixes the types.
    Tap(SimController controller, MethodDescriptor<Q, R> method) {
        process = controller.process;
        var endpoint = (Endpoint<Q, R>) controller.node.endpoints().stream()
                .filter(served -> served.method().equals(method))
                .findAny()
                .orElseThrow();
        process.step(() -> server = endpoint.accept().apply(this, Principals.UNCHECKED));
    }

    void say(Q message) {
        process.step(() -> server.onMessage(message));
    }

    /** Reads that many more messages, and then stops reading. */
    void read(long messages) {
        readsLeft = messages;
        process.step(server::onWritable);
    }

    @Override
    public void send(R message) {
        readsLeft--;
        heard.add(message);
    }

    @Override
    public boolean writable() {
        return readsLeft > 0 && closed == null;
    }

    @Override
    public void pauseReading(boolean paused) {}

    @Override
    public void close(Status reason) {
        closed = reason;
    }
}
