package io.quorate.kafka.node;

import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import io.quorate.server.core.LocalFront;
import io.quorate.server.core.Standing;
import io.quorate.server.core.state.LogCursor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.protocol.Errors;

/** One connection's way to the node. It is called on the bridge's thread, and its futures complete there. */
public final class NodeLink {
    private static final int MAX_ITEMS = 10_000;
    private static final int MAX_ANSWER_BYTES = 32 << 20;

    private final LocalFront front;
    private final NodeWatch watch;
    private volatile boolean closed;

    public NodeLink(LocalFront front, NodeWatch watch) {
        this.front = front;
        this.watch = watch;
    }

    /** Drops the calls that have yet to be decided. */
    public void close() {
        closed = true;
    }

    /** Runs the task on the bridge's thread. Any thread may call this. */
    public void hop(Runnable task) {
        watch.hop(task);
    }

    public Standing standing() {
        return watch.standing();
    }

    /** Completes when the standing may have changed, or after that long. */
    public CompletableFuture<Void> nextChange(long waitNanos) {
        return watch.nextChange(waitNanos);
    }

    public LogCursor follow(long offset) {
        return front.follow(offset);
    }

    public CompletableFuture<Optional<LogCursor.Step>> read(LogCursor cursor) {
        return front.read(cursor).thenApplyAsync(step -> step, this::hop);
    }

    public CompletableFuture<Outcome> write(Principal caller, Write.Builder write) {
        return writeEach(caller, List.of(write), same -> same)
                .thenApply(outcomes -> outcomes.get(0).getValue());
    }

    public CompletableFuture<Outcome> read(Principal caller, Read.Builder read) {
        return readEach(caller, List.of(read), same -> same)
                .thenApply(outcomes -> outcomes.get(0).getValue());
    }

    /**
     * Makes a write of each item, and gives each with its outcome. To refuse an item, {@code toWrite} throws an {@link ApiException}.
     * All fail together if this node does not lead throughout, so that the caller asks the next leader.
     */
    public <T> CompletableFuture<List<Map.Entry<T, Outcome>>> writeEach(
            Principal caller, Collection<T> items, Function<T, Write.Builder> toWrite) {
        return callEach(
                caller,
                items,
                item -> Request.newBuilder().setWrite(toWrite.apply(item)).build());
    }

    /** The same with linearizable reads. */
    public <T> CompletableFuture<List<Map.Entry<T, Outcome>>> readEach(
            Principal caller, Collection<T> items, Function<T, Read.Builder> toRead) {
        return callEach(
                caller,
                items,
                item -> Request.newBuilder().setRead(toRead.apply(item)).build());
    }

    private <T> CompletableFuture<List<Map.Entry<T, Outcome>>> callEach(
            Principal caller, Collection<T> items, Function<T, Request> toRequest) {
        if (items.size() > MAX_ITEMS) {
            throw new PolicyViolationException(
                    "The request has %d items, and the limit is %d. Split it up.".formatted(items.size(), MAX_ITEMS));
        }
        List<Request> requests = new ArrayList<>();
        List<Map.Entry<T, Optional<Outcome>>> refusals = new ArrayList<>();
        for (T item : items) {
            try {
                requests.add(toRequest.apply(item));
                refusals.add(Map.entry(item, Optional.empty()));
            } catch (ApiException refusal) {
                refusals.add(Map.entry(item, Optional.of(Outcome.refused(refusal))));
            }
        }
        List<CompletableFuture<LocalFront.Outcome>> calls = front.call(caller, requests, () -> closed);
        return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
                .thenApplyAsync(
                        done -> {
                            Iterator<CompletableFuture<LocalFront.Outcome>> sent = calls.iterator();
                            List<Map.Entry<T, Outcome>> outcomes = new ArrayList<>();
                            long bytes = 0;
                            for (Map.Entry<T, Optional<Outcome>> item : refusals) {
                                Outcome outcome = item.getValue()
                                        .orElseGet(() ->
                                                underThisLeader(sent.next().join()));
                                outcomes.add(Map.entry(item.getKey(), outcome));
                                bytes += outcome.reply().getAnswer().getSerializedSize();
                                if (bytes > MAX_ANSWER_BYTES) {
                                    throw new PolicyViolationException(
                                            "The answer has more than %d bytes. Ask for less at a time."
                                                    .formatted(MAX_ANSWER_BYTES));
                                }
                            }
                            return outcomes;
                        },
                        this::hop);
    }

    private static Outcome underThisLeader(LocalFront.Outcome done) {
        Outcome outcome = Outcome.of(done);
        if (outcome.error().is(Errors.NOT_CONTROLLER)) {
            throw outcome.error().exception();
        }
        return outcome;
    }
}
