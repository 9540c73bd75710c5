package io.quorate.client;

import static com.google.common.base.Preconditions.checkState;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.transport.grpc.EventLoop;
import io.quorate.transport.tls.Tls;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the client's core on a thread of its own, and carries work to it from any other. */
final class ClientThread implements AutoCloseable {
    private record Work(Consumer<Calls> action, Consumer<Failure> ifClosed) {}

    private static final Logger LOG = LoggerFactory.getLogger(ClientThread.class);
    private static final Failure CLOSED = Failure.newBuilder()
            .setReason(Reason.QUORUM_UNAVAILABLE)
            .setMessage("The client was closed.")
            .build();

    private final EventLoop loop = new EventLoop("quorate-client");
    private final Calls calls;
    private final Queue<Work> inbox = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean drainQueued = new AtomicBoolean();

    ClientThread(Controllers controllers, Duration timeout, boolean readOnlyFromNamed, @Nullable Tls tls) {
        var context = new ClientContext(loop.environment(tls), controllers, timeout.toMillis());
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
        Request built = request.build();
        var future = new CompletableFuture<T>();
        Consumer<Failure> fail = failure -> future.completeExceptionally(new QuorateException(failure));
        run(
                core -> core.submit(built, reply -> {
                    if (reply.hasFailure()) {
                        fail.accept(reply.getFailure());
                    } else {
                        future.complete(outcome.apply(reply));
                    }
                }),
                fail);
        return future;
    }

    /** Exactly one of the two is called. */
    void run(Consumer<Calls> action, Consumer<Failure> ifClosed) {
        inbox.add(new Work(action, ifClosed));
        if (loop.halted().isDone()) {
            failInbox();
        } else if (drainQueued.compareAndSet(false, true)) {
            loop.execute(this::drain);
        }
    }

    void checkMayBlock() {
        checkState(
                !loop.isCurrentThread(),
                "A blocking call from one of the client's own callbacks would never end. Use an ...Async stage.");
    }

    private void drain() {
        drainQueued.set(false);
        for (Work next = inbox.poll(); next != null; next = inbox.poll()) {
            next.action().accept(calls);
        }
    }

    private void failInbox() {
        for (Work next = inbox.poll(); next != null; next = inbox.poll()) {
            next.ifClosed().accept(CLOSED);
        }
    }

    @Override
    public void close() {
        loop.close();
    }
}
