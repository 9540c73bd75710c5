package io.quorate.jepsen.sim;

import io.quorate.broker.host.Host;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.PartitionId;
import io.quorate.broker.host.PartitionState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A host that writes down what it is told, keeps its partitions across restarts, and reports nothing by itself. */
final class RecordingHost implements Host {
    final List<String> heard = new ArrayList<>();
    final Map<PartitionId, PartitionState> held = new LinkedHashMap<>();
    Leadership leadership;
    Map<String, String> topicConfigs;
    Map<String, String> brokerConfigs;
    boolean flushes = true;

    @Override
    public Set<PartitionId> open() {
        return held.keySet();
    }

    @Override
    public void lead(Leadership leadership) {
        this.leadership = leadership;
        hold("lead", leadership.partition());
    }

    @Override
    public void follow(PartitionState partition) {
        hold("follow", partition);
    }

    private void hold(String role, PartitionState partition) {
        held.put(partition.id(), partition);
        heard.add(role + " " + partition.topic());
    }

    @Override
    public void drop(PartitionId partition) {
        heard.add("drop " + held.remove(partition).topic());
    }

    @Override
    public void configureTopic(UUID topicId, String name, Map<String, String> configs) {
        topicConfigs = configs;
        heard.add("configure " + name);
    }

    @Override
    public void configureBroker(Map<String, String> configs) {
        brokerConfigs = configs;
    }

    @Override
    public boolean flush() {
        heard.add("flush");
        return flushes;
    }
}
