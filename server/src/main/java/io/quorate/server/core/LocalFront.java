package io.quorate.server.core;

import com.google.common.collect.Iterators;
import io.quorate.controller.Controller;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.server.core.calls.Caller;
import io.quorate.server.core.calls.RequestHandler;
import io.quorate.server.core.observe.Stopwatch;
import io.quorate.server.core.state.CommittedState;
import io.quorate.server.core.state.LogCursor;
import io.quorate.server.core.state.Timeline;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Ticker;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A node as a front in the same process sees it. Any thread may call this, and the futures complete on the node's. */
public final class LocalFront {
    /**
     * What came of one request.
     *
     * @param parts the reply or, for a read, its parts, which any one thread may work out
     * @param image the committed one at the time, which holds the write if it was done
     */
    public record Outcome(Iterator<Reply> parts, MetadataImage image) {}

    private final RequestHandler handler;
    private final Timeline timeline;
    private final CommittedState state;
    private final Stopwatch stopwatch;
    private final Scheduler scheduler;
    private final Ticker clock;
    private final Supplier<Standing> present;
    private @Nullable Consumer<Standing> watcher;
    private @Nullable Standing told;

    LocalFront(
            RequestHandler handler,
            Timeline timeline,
            CommittedState state,
            Stopwatch stopwatch,
            Scheduler scheduler,
            Ticker clock,
            Supplier<Standing> present) {
        this.handler = handler;
        this.timeline = timeline;
        this.state = state;
        this.stopwatch = stopwatch;
        this.scheduler = scheduler;
        this.clock = clock;
        this.present = present;
    }

    /** Tells of the node's standing now and whenever it changes, on the node's thread and in place of any other watcher. */
    public void watch(Consumer<Standing> watcher) {
        scheduler.execute(() -> {
            this.watcher = watcher;
            told = null;
            publish();
        });
    }

    void publish() {
        if (watcher != null) {
            Standing now = present.get();
            if (told == null || !now.isSameAs(told)) {
                told = now;
                watcher.accept(now);
            }
        }
    }

    /** Handles the requests in order. None is forwarded: what needs the leader fails unless this node leads. Once the caller is gone, what has yet to be decided is dropped, and gets no outcome. */
    public List<CompletableFuture<Outcome>> call(Principal principal, List<Request> requests, BooleanSupplier gone) {
        List<LocalCaller> callers = requests.stream()
                .map(request -> new LocalCaller(principal, request, gone))
                .toList();
        scheduler.execute(() -> callers.forEach(caller -> handler.handle(caller, caller.request, clock.nowMs())));
        return callers.stream().map(caller -> caller.outcome).toList();
    }

    /** What follows the cursor in the committed log, if anything does. */
    public CompletableFuture<Optional<LogCursor.Step>> read(LogCursor cursor) {
        var step = new CompletableFuture<Optional<LogCursor.Step>>();
        scheduler.execute(() -> step.complete(Optional.ofNullable(cursor.next())));
        return step;
    }

    /** A cursor for {@link #read} alone. */
    public LogCursor follow(long offset) {
        return timeline.follow(offset);
    }

    private final class LocalCaller implements Caller {
        final Principal principal;
        final Request request;
        final BooleanSupplier gone;
        final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

        LocalCaller(Principal principal, Request request, BooleanSupplier gone) {
            this.gone = gone;
            this.principal = principal;
            this.request = request;
        }

        @Override
        public boolean isForwarder() {
            return true;
        }

        @Override
        public Principal principalOf(Request request) {
            return principal;
        }

        @Override
        public long streamId() {
            return Controller.NO_STREAM;
        }

        @Override
        public boolean isGone() {
            return gone.getAsBoolean();
        }

        @Override
        public void reply(Request request, Reply reply) {
            stopwatch.replied(reply);
            answer(request, Iterators.singletonIterator(reply));
        }

        @Override
        public void answer(Request request, Iterator<Reply> parts) {
            outcome.complete(new Outcome(parts, state.image()));
        }
    }
}
