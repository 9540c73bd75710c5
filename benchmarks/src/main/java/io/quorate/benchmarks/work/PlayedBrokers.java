package io.quorate.benchmarks.work;

import static com.google.common.base.Verify.verify;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.benchmarks.process.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Six brokers in three racks that register and heartbeat once a second, but follow no log. They last as a client does. */
public final class PlayedBrokers implements AutoCloseable {
    public static final int FENCED = 0;

    private static final int COUNT = 6;

    private final ControlPlane cluster;
    private final List<Played> brokers = new ArrayList<>();

    private PlayedBrokers(ControlPlane cluster) {
        this.cluster = cluster;
    }

    @CanIgnoreReturnValue
    public static PlayedBrokers join(ControlPlane cluster) throws Exception {
        PlayedBrokers all = cluster.own(new PlayedBrokers(cluster));
        all.add(COUNT);
        return all;
    }

    public void add(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            var broker = new Played(brokers.size());
            brokers.add(broker);
            broker.start();
        }
    }

    /** Fences broker {@link #FENCED} for good, and returns how many seconds that took. */
    public double fenceOne() throws Exception {
        Played broker = brokers.get(FENCED);
        // A heartbeat that is under way would ask to be let in again.
        broker.pulse.shutdown();
        verify(broker.pulse.awaitTermination(Time.PATIENCE.toSeconds(), TimeUnit.SECONDS));
        ControlPlane.BrokerCalls calls = cluster.brokerCalls();
        return Time.seconds(() -> calls.fence(broker.id, broker.epoch));
    }

    @Override
    public void close() {
        brokers.forEach(broker -> broker.pulse.shutdownNow());
    }

    /** Each has its own thread and connection, so that one slow answer does not cost the others their sessions. */
    private final class Played {
        final ScheduledExecutorService pulse = Executors.newSingleThreadScheduledExecutor();
        final int id;
        final long epoch;
        volatile ControlPlane.BrokerCalls calls;

        Played(int id) throws Exception {
            this.id = id;
            this.calls = cluster.brokerCalls();
            this.epoch = calls.register(id, "rack-" + id % 3);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // beat() handles its failures.
        void start() throws Exception {
            Time.until("the broker is let in", () -> !calls.heartbeat(id, epoch));
            pulse.scheduleWithFixedDelay(this::beat, 1, 1, TimeUnit.SECONDS);
        }

        private void beat() {
            try {
                calls.heartbeat(id, epoch);
            } catch (Exception lateOrRefused) {
                if (!pulse.isShutdown()) {
                    reconnect();
                }
            }
        }

        private void reconnect() {
            try {
                calls = cluster.brokerCalls();
            } catch (Exception e) {
                System.err.println("  Broker %s found no leader: %s".formatted(id, e));
            }
        }
    }
}
