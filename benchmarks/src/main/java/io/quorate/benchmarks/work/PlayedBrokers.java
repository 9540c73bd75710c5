package io.quorate.benchmarks.work;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.benchmarks.process.Time;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Six brokers in three racks that register and heartbeat once a second, but follow no log. They last as a client does. */
public final class PlayedBrokers implements AutoCloseable {
    public static final int FENCED = 0;

    private static final int COUNT = 6;

    private final ControlPlane cluster;
    private final long[] epochs = new long[COUNT];
    private final ScheduledExecutorService pulse = Executors.newSingleThreadScheduledExecutor();
    private ControlPlane.BrokerCalls calls;
    private volatile boolean fencing;

    private PlayedBrokers(ControlPlane cluster) throws Exception {
        this.cluster = cluster;
        this.calls = cluster.brokerCalls();
    }

    @CanIgnoreReturnValue
    @SuppressWarnings("FutureReturnValueIgnored") // beat() handles its failures.
    public static PlayedBrokers join(ControlPlane cluster) throws Exception {
        var brokers = new PlayedBrokers(cluster);
        for (int each = 0; each < COUNT; each++) {
            int id = each;
            brokers.epochs[id] = brokers.calls.register(id, "rack-" + id % 3);
            Time.until("the broker is let in", () -> !brokers.calls.heartbeat(id, brokers.epochs[id], false));
        }
        brokers.pulse.scheduleWithFixedDelay(brokers::beat, 1, 1, TimeUnit.SECONDS);
        return cluster.own(brokers);
    }

    private void beat() {
        try {
            for (int id = 0; id < COUNT; id++) {
                if (id != FENCED || !fencing) {
                    calls.heartbeat(id, epochs[id], false);
                }
            }
        } catch (Exception e) {
            reconnect(e);
        }
    }

    private void reconnect(Exception cause) {
        try {
            if (!pulse.isShutdown()) {
                System.err.println("  A heartbeat failed: " + cause);
                calls = cluster.brokerCalls();
            }
        } catch (Exception e) {
            System.err.println("  The brokers found no leader: " + e);
        }
    }

    /** Fences broker {@link #FENCED} for good, and returns how many seconds that took. */
    public double fenceOne() throws Exception {
        fencing = true;
        // A heartbeat that is under way would ask to be let in again.
        Time.await(pulse.submit(() -> {}));
        ControlPlane.BrokerCalls own = cluster.brokerCalls();
        return Time.seconds(() -> own.fence(FENCED, epochs[FENCED]));
    }

    @Override
    public void close() {
        pulse.shutdownNow();
    }
}
