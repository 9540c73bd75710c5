package io.quorate.client;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.transport.grpc.EventLoop;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the client's core on a thread of its own, and carries calls to it from any other. */
final class ClientThread implements AutoCloseable {
    private record Submitted(Request request, Consumer<Reply> onOutcome) {}

    private static final Logger LOG = LoggerFactory.getLogger(ClientThread.class);

    private static final Reply CLOSED = Reply.newBuilder()
            .setFailure(
                    Failure.newBuilder().setReason(Reason.QUORUM_UNAVAILABLE).setMessage("The client was closed."))
            .build();

    private final EventLoop loop = new EventLoop("quorate-client");
    private final Calls calls;
    private final Queue<Submitted> inbox = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean drainQueued = new AtomicBoolean();

    ClientThread(Controllers controllers, Duration timeout, boolean readOnlyFromNamed) {
        var context = new ClientContext(loop.environment(), controllers, timeout.toMillis());
        this.calls = new Calls(context, readOnlyFromNamed);
        loop.onHalt(() -> {
            if (loop.halted().isCompletedExceptionally()) {
                LOG.error(
                        "The client hit a bug, and has closed",
                        loop.halted().handle((closed, cause) -> cause).join());
            }
            calls.close();
            failInbox();
        });
        loop.execute(() -> context.clock().start(calls::tick));
    }

    <T> CompletableFuture<T> call(Request.Builder request, Function<Reply, T> outcome) {
        var future = new CompletableFuture<T>();
        inbox.add(new Submitted(request.build(), reply -> {
            if (reply.hasFailure()) {
                future.completeExceptionally(new QuorateException(reply.getFailure()));
            } else {
                future.complete(outcome.apply(reply));
            }
        }));
        if (loop.halted().isDone()) {
            failInbox();
        } else if (drainQueued.compareAndSet(false, true)) {
            loop.execute(this::drain);
        }
        return future;
    }

    boolean isCurrentThread() {
        return loop.isCurrentThread();
    }

    private void drain() {
        drainQueued.set(false);
        for (Submitted next = inbox.poll(); next != null; next = inbox.poll()) {
            calls.submit(next.request(), next.onOutcome());
        }
    }

    private void failInbox() {
        for (Submitted next = inbox.poll(); next != null; next = inbox.poll()) {
            next.onOutcome().accept(CLOSED);
        }
    }

    @Override
    public void close() {
        loop.close();
    }
}
