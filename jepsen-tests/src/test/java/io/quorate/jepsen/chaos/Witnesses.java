package io.quorate.jepsen.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.transport.Environment;
import io.quorate.transport.grpc.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** The clients, recorders and pollers of a run. They share one thread, so that what they see has one order. */
final class Witnesses implements AutoCloseable {
    private static final List<Integer> CLIENT_TIMEOUTS_MS = List.of(800, 2000, 3000, 5000, 10_000);

    final List<Client> clients = new CopyOnWriteArrayList<>();
    final List<CachePoller> pollers = new CopyOnWriteArrayList<>();
    final Evidence evidence;

    private final EventLoop loop = new EventLoop("witnesses");
    private final Environment direct = loop.environment(null);
    private final Map<Node, LogRecorder> recorders = new ConcurrentHashMap<>();
    private final History history;

    Witnesses(History history) {
        this.history = history;
        this.evidence = new Evidence(history);
    }

    void record(Node controller) {
        recorders.put(controller, new LogRecorder(controller, direct, evidence, history));
    }

    LogRecorder recorderOf(Node controller) {
        return recorders.get(controller);
    }

    void startCalling(Fleet fleet, Network network, SplittableRandom random) {
        fleet.brokers.forEach(broker -> pollers.add(new CachePoller(broker, direct, evidence)));
        for (int timeoutMs : CLIENT_TIMEOUTS_MS) {
            String name = "client-" + (clients.size() + 1);
            var proxied = new Environment(loop, network.dialerFor(name, direct.dialer()), random.split());
            var context = new ClientContext(proxied, new Controllers(fleet.addresses(), null), timeoutMs);
            clients.add(new Client(name, context, evidence, history));
        }
    }

    /** The recorders go on. */
    void stopCalling() {
        run(() -> {
            clients.forEach(Client::close);
            pollers.forEach(CachePoller::close);
        });
    }

    void awaitRecorded(long offset) {
        Patience.until(
                "the log is recorded", () -> assertThat(evidence.wholeThrough()).isGreaterThanOrEqualTo(offset));
    }

    /** The names of the clients that fail the test. */
    List<String> clientsThatLack(Predicate<Client> test) {
        var names = new ArrayList<String>();
        run(() -> clients.stream().filter(test.negate()).forEach(client -> names.add(client.name)));
        return names;
    }

    /** Runs the task on their thread, and throws what has halted that, if anything has. */
    void run(Runnable task) {
        CompletableFuture.anyOf(CompletableFuture.runAsync(task, loop), loop.halted())
                .join();
    }

    @Override
    public void close() {
        loop.close();
    }
}
