package io.quorate.jepsen.real;

import static com.google.common.base.Verify.verify;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.quorate.client.ChangeStream;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.Watch;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Keeps config writes in flight, each with a value of its own, and then audits the log for them. */
final class WriteLoad {
    private static final String KEY = "app.load";
    private static final int IN_FLIGHT = 32;

    private final Cluster cluster;
    private final long startOffset;
    private final AtomicLong issued = new AtomicLong();
    private final Map<String, Long> acknowledged = new ConcurrentHashMap<>();
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final CountDownLatch idle = new CountDownLatch(IN_FLIGHT);
    private volatile boolean stopping;

    WriteLoad(Cluster cluster) {
        this.cluster = cluster;
        this.startOffset = cluster.status().getOffset();
        IntStream.range(0, IN_FLIGHT).forEach(slot -> write());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    private void write() {
        if (stopping) {
            idle.countDown();
            return;
        }
        String value = Long.toString(issued.incrementAndGet());
        var edits = AlterConfigs.newBuilder()
                .setResource(ConfigResources.CLUSTER)
                .addEdits(ConfigEdit.newBuilder().setKey(KEY).setValue(value));
        cluster.client.alterConfigs(edits.build()).whenComplete((result, failure) -> {
            if (failure == null) {
                acknowledged.put(value, result.getOffset());
                write();
            } else {
                failures.add(failure);
                idle.countDown();
            }
        });
    }

    /** Waits until writes that had not yet been issued are acknowledged. */
    void awaitProgress() {
        long goal = issued.get() + 10 * IN_FLIGHT;
        Cluster.eventually(() -> assertThat((long) acknowledged.size()).isGreaterThan(goal));
    }

    void stop() {
        stopping = true;
        Uninterruptibles.awaitUninterruptibly(idle);
        assertThat(failures).isEmpty();
    }

    /** Checks that the log holds every write exactly once, at the offset that was acknowledged. */
    void audit() {
        var logged = new HashMap<String, Long>();
        long endOffset = cluster.status().getOffset();
        try (ChangeStream changes = cluster.admin.watch(
                Watch.newBuilder().setAfterOffset(startOffset).build())) {
            for (long offset = startOffset; offset < endOffset; ) {
                ChangeBatch batch = changes.next();
                offset = batch.getOffset();
                batch.getChangesList().stream()
                        .map(Change::getConfig)
                        .filter(config -> config.getKey().equals(KEY))
                        .forEach(config -> verify(
                                logged.put(config.getValue(), batch.getOffset()) == null,
                                "%s was applied twice",
                                config));
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        assertThat(Maps.difference(logged, acknowledged).toString()).isEqualTo("equal");
    }
}
