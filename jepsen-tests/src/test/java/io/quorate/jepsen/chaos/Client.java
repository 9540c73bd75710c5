package io.quorate.jepsen.chaos;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.jepsen.check.Workload;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.transport.Scheduler;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The production {@link Calls} behind the proxy, making the {@link Workload}'s calls and keeping a watch open. */
final class Client {
    private static final int MEAN_PAUSE_MS = 80;
    private static final int MAX_IN_FLIGHT = 4;
    private static final int MEAN_STEPS_PER_WATCH = 125;

    /** How far its writes may run ahead of the recorders: well within what every controller retains. */
    private static final int MAX_UNRECORDED_OFFSETS = 150;

    final String name;

    private final Scheduler scheduler;
    private final Evidence evidence;
    private final History history;
    private final RandomGenerator random;
    private final Workload workload;
    private final Calls calls;
    private Watcher watcher;
    private int inFlight;
    private boolean busy = true;
    private boolean closed;

    Client(String name, ClientContext context, Evidence evidence, History history) {
        this.name = name;
        this.scheduler = context.environment().scheduler();
        this.evidence = evidence;
        this.history = history;
        this.random = context.environment().random();
        this.workload = new Workload(name, random);
        this.calls = new Calls(context, false);
        scheduler.execute(() -> {
            context.clock().start(calls::tick);
            watcher = new Watcher(name, calls, workload.anyWatch(), evidence, history);
            step();
        });
    }

    /** The offset of its latest write that succeeded. */
    long lastOffset() {
        return workload.lastOffset();
    }

    /** Makes no more calls, and leaves its watch open. */
    void rest() {
        busy = false;
    }

    boolean hasFinishedThrough(long offset) {
        return inFlight == 0 && watcher.hasReached(offset);
    }

    void close() {
        closed = true;
        calls.close();
    }

    private void step() {
        if (closed) {
            return;
        }
        if (watcher.hasEnded() || (busy && random.nextInt(MEAN_STEPS_PER_WATCH) == 0)) {
            watcher.close();
            watcher = new Watcher(name, calls, workload.anyWatch(), evidence, history);
        }
        if (!busy || random.nextInt(25) == 0) {
            watcher.pause(busy && random.nextInt(4) == 0);
        }
        if (busy && inFlight < MAX_IN_FLIGHT && lastOffset() - evidence.wholeThrough() < MAX_UNRECORDED_OFFSETS) {
            call(workload.next());
        }
        scheduler.schedule(random.nextInt(2 * MEAN_PAUSE_MS), this::step);
    }

    private void call(Request request) {
        long beganMs = history.nowMs();
        var outcome = new AtomicReference<Consumer<Reply>>();
        evidence.checkLater(name, () -> outcome.set(evidence.calls.begin(request)));
        inFlight++;
        calls.submit(request, reply -> {
            inFlight--;
            evidence.checkLater(name, () -> outcome.get().accept(reply));
            history.add(new History.Call(beganMs, history.nowMs(), name, request, reply));
            workload.learnFrom(reply);
        });
    }
}
