package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.jepsen.check.Workload;
import io.quorate.proto.api.AwaitBrokers;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.transport.Environment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The production {@link Calls} on a simulated host, making the {@link Workload}'s calls and keeping a watch open. */
final class SimClient extends SimHost {
    private static final int IDLE_LOOK_MS = 50;

    private final SimCluster cluster;
    private final Workload workload;
    private final int meanPauseMs;
    private final Set<Integer> unanswered = new HashSet<>();
    private int submitted;
    private SimWatcher watcher;
    private Calls calls;
    boolean busy = true;

    SimClient(SimCluster cluster, int id) {
        super(cluster.world, cluster.network, "client" + id);
        this.cluster = cluster;
        this.workload = new Workload(name, world.random().split());
        this.meanPauseMs = world.pick(List.of(60, 400, 1500));
    }

    @Override
    void launch(Environment environment) {
        var controllers = new Controllers(process.acquaintance.given(cluster.operator.addressesToGive()), null);
        var context = new ClientContext(environment, controllers, world.pick(List.of(800, 3000, 10_000)));
        process.acquaintance.readsOnlyFromNamed = world.chance(0.3);
        calls = new Calls(context, process.acquaintance.readsOnlyFromNamed);
        context.clock().start(calls::tick);
        watcher = null;
        unanswered.clear();
        process.execute(this::work);
    }

    @Override
    void shutDown(Runnable done) {
        calls.close();
        done.run();
    }

    /** A watch that has given up proves nothing, so it is replaced and the next must get there. */
    boolean hasWatchedThrough(long offset) {
        if (watcher != null && watcher.ended) {
            process.execute(this::keepWatching);
        }
        return watcher != null && !watcher.ended && watcher.hasReached(offset);
    }

    /** Writes, and then reads, each until it works, and waits for every earlier call to end. */
    void writeThenRead(Runnable done) {
        untilItWorks(workload::setClusterTag, () -> untilItWorks(workload::readClusterTag, () -> onceIdle(done)));
    }

    private void onceIdle(Runnable done) {
        if (unanswered.isEmpty()) {
            done.run();
        } else {
            process.schedule(IDLE_LOOK_MS, () -> onceIdle(done));
        }
    }

    private void untilItWorks(Supplier<Request> request, Runnable done) {
        process.execute(() -> call(request.get(), reply -> {
            if (reply.hasFailure()) {
                untilItWorks(request, done);
            } else {
                done.run();
            }
        }));
    }

    /** Makes a few calls within that time. Faults do most harm to calls that are under way. */
    void burst(int withinMs) {
        for (int left = world.random().nextInt(4); left > 0 && isUp(); left--) {
            process.schedule(world.random().nextInt(withinMs), this::callAnything);
        }
    }

    private void keepWatching() {
        if (watcher == null || watcher.ended) {
            watcher = new SimWatcher(world, cluster.log, cluster.raftChecker, calls, workload.anyWatch());
        }
    }

    private void work() {
        keepWatching();
        if (!busy || world.chance(0.1)) {
            watcher.pause(busy && world.chance(0.4));
        }
        if (busy) {
            for (int burst = world.chance(0.1) ? world.random().nextInt(12) : 1; burst > 0; burst--) {
                callAnything();
            }
            process.schedule(world.random().nextInt(2 * meanPauseMs), this::work);
        }
    }

    private void callAnything() {
        if (world.chance(0.02)) {
            awaitBrokers(workload.lastOffset());
        } else {
            call(workload.next(), workload::learnFrom);
        }
    }

    private void call(Request request, Consumer<Reply> then) {
        // More than a client could know: whatever any node has committed must be seen.
        cluster.calls.sawCommitted(cluster.log.lastOffset());
        submit(request, cluster.calls.begin(request).andThen(then).andThen(reply -> {
            if (reply.hasFailure()) {
                world.reached.add(reply.getFailure().getReason().name());
            }
        }));
    }

    private void submit(Request request, Consumer<Reply> then) {
        int number = ++submitted;
        unanswered.add(number);
        calls.submit(request, reply -> {
            verify(unanswered.remove(number), "A second outcome of %s", request);
            then.accept(reply);
        });
    }

    private void awaitBrokers(long offset) {
        long committedBefore = cluster.log.lastOffset();
        submit(
                Request.newBuilder()
                        .setAwaitBrokers(AwaitBrokers.newBuilder().setOffset(offset))
                        .build(),
                reply -> verify(
                        reply.hasFailure()
                                || cluster.log.imagesFrom(committedBefore).stream()
                                        .anyMatch(image -> image.brokers().stream()
                                                .allMatch(broker ->
                                                        broker.fenced() || cluster.cacheOffset(broker) >= offset)),
                        "A live broker had not applied offset %s",
                        offset));
    }
}
