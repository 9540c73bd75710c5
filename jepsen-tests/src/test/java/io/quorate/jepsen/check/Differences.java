package io.quorate.jepsen.check;

import com.google.common.collect.Sets;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.ConfigValue;
import io.quorate.proto.api.TopicInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The changes that a watcher is due between two states of the model, in no particular order. */
final class Differences {
    private final State after;
    private final List<Change> changes = new ArrayList<>();

    private Differences(State after) {
        this.after = after;
    }

    static List<Change> between(State before, State after) {
        var differences = new Differences(after);
        differences.ofBrokers(before);
        differences.ofConfigs(
                ConfigResource.newBuilder().setType(ConfigResource.Type.CLUSTER).build(),
                before.configs(),
                after.configs());
        after.brokerConfigs()
                .forEach((id, configs) -> differences.ofConfigs(
                        ConfigResource.newBuilder()
                                .setType(ConfigResource.Type.BROKER)
                                .setName(id)
                                .build(),
                        before.brokerConfigs().getOrDefault(id, Map.of()),
                        configs));
        before.topics().values().forEach(old -> {
            TopicInfo topic = after.topics().get(old.getName());
            if (topic == null || !topic.getId().equals(old.getId())) {
                differences.add(
                        Change.Type.TOPIC_DELETED,
                        Change.newBuilder()
                                .setTopic(old.getName())
                                .setTopicInfo(TopicInfo.newBuilder().setId(old.getId())));
            }
        });
        after.topics()
                .values()
                .forEach(topic -> differences.ofTopic(before.topics().get(topic.getName()), topic));
        return differences.changes;
    }

    private void ofBrokers(State before) {
        after.brokers().forEach((id, broker) -> {
            BrokerInfo old = before.brokers().get(id);
            if (old == null || old.getEpoch() != broker.getEpoch()) {
                add(Change.Type.BROKER_REGISTERED, Change.newBuilder().setBroker(broker));
            } else if (old.getCordoned() != broker.getCordoned()) {
                add(
                        broker.getCordoned() ? Change.Type.BROKER_CORDONED : Change.Type.BROKER_UNCORDONED,
                        Change.newBuilder().setBroker(broker));
            } else if (!old.equals(broker)) {
                add(
                        switch (broker.getState()) {
                            case ACTIVE -> Change.Type.BROKER_UNFENCED;
                            case FENCED -> Change.Type.BROKER_FENCED;
                            default -> Change.Type.BROKER_SHUTTING_DOWN;
                        },
                        Change.newBuilder().setBroker(broker));
            }
        });
    }

    private void ofTopic(TopicInfo old, TopicInfo topic) {
        if (old == null || !old.getId().equals(topic.getId())) {
            add(
                    Change.Type.TOPIC_CREATED,
                    Change.newBuilder().setTopic(topic.getName()).setTopicInfo(topic));
        } else if (!old.equals(topic)) {
            ofConfigs(
                    ConfigResource.newBuilder()
                            .setType(ConfigResource.Type.TOPIC)
                            .setName(topic.getName())
                            .build(),
                    old.getConfigsMap(),
                    topic.getConfigsMap());
            topic.getPartitionsList().stream()
                    .filter(partition -> !partition.equals(old.getPartitions(partition.getIndex())))
                    .forEach(partition -> add(
                            Change.Type.PARTITION_CHANGED,
                            Change.newBuilder().setTopic(topic.getName()).setPartition(partition)));
        }
    }

    private void ofConfigs(ConfigResource resource, Map<String, String> old, Map<String, String> configs) {
        for (String key : Sets.union(old.keySet(), configs.keySet())) {
            String value = configs.get(key);
            if (!Objects.equals(value, old.get(key))) {
                var config = ConfigValue.newBuilder().setResource(resource).setKey(key);
                var change = Change.newBuilder().setConfig(value == null ? config : config.setValue(value));
                add(
                        Change.Type.CONFIG_CHANGED,
                        resource.getType() != ConfigResource.Type.TOPIC ? change : change.setTopic(resource.getName()));
            }
        }
    }

    private void add(Change.Type type, Change.Builder change) {
        changes.add(change.setType(type).setOffset(after.offset()).build());
    }
}
