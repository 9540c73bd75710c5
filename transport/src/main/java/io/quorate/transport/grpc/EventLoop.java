package io.quorate.transport.grpc;

import static com.google.common.base.Preconditions.checkState;

import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.quorate.transport.Environment;
import io.quorate.transport.Scheduler;
import io.quorate.transport.thread.OwnThread;
import io.quorate.transport.tls.Tls;
import java.security.SecureRandom;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Netty event loop as a core's thread, so that a message is read, acted on and answered with no hand-off. */
public final class EventLoop implements Scheduler, AutoCloseable {
    private final long startNanos = System.nanoTime();
    private final EventLoopGroup group;
    private final CompletableFuture<Void> halted = new CompletableFuture<>();
    /** Apart from {@link #halted}, as a thread that runs one of a future's dependents may go on to run the others. */
    private final CompletableFuture<Void> haltedHere = new CompletableFuture<>();

    public EventLoop(String name) {
        group = Sockets.newLoop(new DefaultThreadFactory(name, true));
    }

    /** Completes when the loop is closed, or fails with what a task threw. No task starts after that. */
    public CompletableFuture<Void> halted() {
        return halted;
    }

    /** Like {@link #halted}, for a program's own callbacks: they run on another thread, and so may close the node. */
    public CompletableFuture<Void> haltedElsewhere() {
        return halted.whenCompleteAsync((closed, cause) -> {}, new OwnThread("quorate-stopped"));
    }

    /** Runs the action on this loop's thread as it halts, or at once if it has. */
    @SuppressWarnings("FutureReturnValueIgnored") // The cause is reported through halted().
    public void onHalt(Runnable action) {
        haltedHere.thenRun(action);
    }

    /** A core's surroundings on this loop, with real sockets and chance. */
    public Environment environment(@Nullable Tls tls) {
        return new Environment(this, new GrpcDialer(this, tls), new SplittableRandom(new SecureRandom().nextLong()));
    }

    /** Has the core do its last work, and waits until it calls back or the loop halts. */
    public void finish(Consumer<Runnable> lastWork) {
        checkState(!isCurrentThread(), "A node cannot be closed from its own thread.");
        var done = new CompletableFuture<Void>();
        execute(() -> lastWork.accept(() -> done.complete(null)));
        CompletableFuture.anyOf(done, halted).exceptionally(cause -> cause).join();
    }

    public boolean isCurrentThread() {
        return group.next().inEventLoop();
    }

    @Override
    public void execute(Runnable task) {
        submit(() -> run(task));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // run() reports every failure.
    public void schedule(long delayMs, Runnable task) {
        try {
            group.schedule(() -> run(task), delayMs, TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException closed) {
            // A closed loop runs nothing.
        }
    }

    @Override
    public long monotonicMs() {
        return monotonicNanos() / 1_000_000;
    }

    @Override
    public long monotonicNanos() {
        return System.nanoTime() - startNanos;
    }

    @Override
    public long wallClockMs() {
        return System.currentTimeMillis();
    }

    /** Closes the loop's sockets and, unless called on it, waits for its thread to end. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Termination cannot fail.
    public void close() {
        submit(() -> {
            halted.complete(null);
            haltedHere.complete(null);
        });
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS);
        if (!isCurrentThread()) {
            group.terminationFuture().awaitUninterruptibly();
        }
    }

    EventLoopGroup group() {
        return group;
    }

    /** Queues gRPC's own work, which goes on after a halt so that streams can be closed. */
    void submit(Runnable task) {
        try {
            group.execute(task);
        } catch (RejectedExecutionException closed) {
            // A closed loop runs nothing.
        }
    }

    /** Runs a core's code on the calling thread, which is this loop's. */
    void run(Runnable task) {
        if (halted.isDone()) {
            return;
        }
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            halted.completeExceptionally(e);
            haltedHere.complete(null);
        }
    }
}
