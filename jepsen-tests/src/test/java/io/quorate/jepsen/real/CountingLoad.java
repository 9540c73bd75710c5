package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;

/** Counters among the cluster's configs, each with one write in flight until that fails, so any offset's state is known. */
final class CountingLoad {
    private static final int COUNTERS = 16;

    final Queue<QuorateException> failures = new ConcurrentLinkedQueue<>();
    private final QuorateClient client;
    private final NavigableMap<Long, ConfigEdit> acknowledged = new ConcurrentSkipListMap<>();
    private final AtomicInteger running = new AtomicInteger(COUNTERS);
    private volatile boolean stopping;

    CountingLoad(QuorateClient client) {
        this.client = client;
        for (int counter = 0; counter < COUNTERS; counter++) {
            write("app.counter" + counter, 1);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    private void write(String key, long value) {
        ConfigEdit edit = ConfigEdit.newBuilder()
                .setKey(key)
                .setValue(Long.toString(value))
                .build();
        client.alterConfigs(AlterConfigs.newBuilder()
                        .setResource(ConfigResources.CLUSTER)
                        .addEdits(edit)
                        .build())
                .whenComplete((result, failure) -> {
                    if (failure == null) {
                        acknowledged.put(result.getOffset(), edit);
                    } else {
                        failures.add((QuorateException) failure);
                    }
                    if (failure == null && !stopping) {
                        write(key, value + 1);
                    } else {
                        running.decrementAndGet();
                    }
                });
    }

    void awaitProgress() {
        int goal = acknowledged.size() + 10 * COUNTERS;
        Cluster.eventually(() -> assertThat(acknowledged).hasSizeGreaterThan(goal));
    }

    /** Starts no more writes. */
    void stop() {
        stopping = true;
    }

    void awaitOutcomes() {
        Cluster.eventually(() -> assertThat(running).hasValue(0));
    }

    /** Each counter's last value among those acknowledged at these offsets. */
    Map<String, String> acknowledgedAt(LongPredicate offsets) {
        var values = new HashMap<String, String>();
        Maps.filterKeys(acknowledged, offsets::test)
                .values()
                .forEach(edit -> values.put(edit.getKey(), edit.getValue()));
        return values;
    }
}
