package io.quorate.controller;

import io.quorate.metadata.Changes;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ConfigValue;
import io.quorate.proto.api.TopicInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What a watcher knows, from changes alone. */
record Watcher(
        Map<Integer, BrokerInfo> brokers, Map<List<?>, String> configs, Map<String, TopicInfo> topics, Set<Acl> acls) {
    static Watcher of(MetadataImage image) {
        Watcher watcher = new Watcher(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashSet<>());
        Changes.ofImage(image).forEachRemaining(watcher::fold);
        return watcher;
    }

    void fold(Change change) {
        switch (change.getType()) {
            case BROKER_UNREGISTERED -> brokers.remove(change.getBroker().getId());
            case BROKER_REGISTERED,
                    BROKER_UNFENCED,
                    BROKER_CORDONED,
                    BROKER_UNCORDONED,
                    BROKER_FENCED,
                    BROKER_SHUTTING_DOWN -> brokers.put(change.getBroker().getId(), change.getBroker());
            case ACL_ADDED -> acls.add(change.getAcl());
            case ACL_REMOVED -> acls.remove(change.getAcl());
            case TOPIC_CREATED -> topics.put(change.getTopic(), change.getTopicInfo());
            case TOPIC_DELETED -> topics.remove(change.getTopic());
            case PARTITIONS_ADDED -> edit(change, topic -> topic.mergeFrom(change.getTopicInfo()));
            case TOPIC_PROTECTED, TOPIC_UNPROTECTED ->
                topics.compute(
                        change.getTopic(),
                        (_, old) -> old.toBuilder()
                                .setProtected(change.getTopicInfo().getProtected())
                                .build());
            case PARTITION_CHANGED ->
                edit(change, topic -> topic.setPartitions(change.getPartition().getIndex(), change.getPartition()));
            case CONFIG_CHANGED -> configure(change, change.getConfig());
            case TYPE_UNSPECIFIED, UNRECOGNIZED -> throw new AssertionError(change);
        }
    }

    private void configure(Change change, ConfigValue config) {
        if (change.hasTopic()) {
            edit(
                    change,
                    topic -> (config.hasValue()
                                    ? topic.putConfigs(config.getKey(), config.getValue())
                                    : topic.removeConfigs(config.getKey()))
                            .setChangedAt(change.getOffset()));
        } else {
            configs.compute(
                    List.of(config.getResource(), config.getKey()),
                    (key, old) -> config.hasValue() ? config.getValue() : null);
        }
    }

    private void edit(Change change, UnaryOperator<TopicInfo.Builder> edit) {
        topics.put(
                change.getTopic(),
                edit.apply(topics.get(change.getTopic()).toBuilder()).build());
    }
}
