package io.quorate.benchmarks.quorate;

import io.quorate.benchmarks.work.Cluster;
import io.quorate.broker.host.Host;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.PartitionId;
import io.quorate.broker.host.PartitionState;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A broker's host that holds nothing, and passes on the value of one config. */
record ConfigHost(Consumer<String> onValue) implements Host {
    @Override
    public void configureBroker(Map<String, String> configs) {
        onValue.accept(configs.getOrDefault(Cluster.KEY, ""));
    }

    @Override
    public Set<PartitionId> open() {
        return Set.of();
    }

    @Override
    public void lead(Leadership leadership) {}

    @Override
    public void follow(PartitionState partition) {}

    @Override
    public void drop(PartitionId partition) {}
}
