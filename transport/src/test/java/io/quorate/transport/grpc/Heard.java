package io.quorate.transport.grpc;

import io.grpc.Status;
import io.quorate.transport.Link;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** What one end of a link has been told. */
final class Heard<T> implements Link.Listener<T> {
    final BlockingQueue<T> messages = new LinkedBlockingQueue<>();
    final BlockingQueue<Boolean> writable = new LinkedBlockingQueue<>();
    final CompletableFuture<Status> closed = new CompletableFuture<>();

    @Override
    public void onMessage(T message) {
        messages.add(message);
    }

    @Override
    public void onWritable() {
        writable.add(true);
    }

    @Override
    public void onClosed(Status reason) {
        closed.complete(reason);
    }
}
