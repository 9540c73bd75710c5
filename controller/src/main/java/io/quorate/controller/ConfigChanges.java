package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.collect.ImmutableMap;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.StandingRecords;
import io.quorate.metadata.Topic;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.ConfigRecord;
import io.quorate.proto.log.MetadataRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sets and unsets the configs of one resource, all or none, along with what that means for partitions. */
final class ConfigChanges {
    private final MetadataImage tip;
    private final ConfigResource resource;
    private final Map<String, String> before;

    /** Each key that the write names, with its new value. */
    private final Map<String, @Nullable String> named = new LinkedHashMap<>();

    private ConfigChanges(MetadataImage tip, ConfigResource resource, Map<String, String> before) {
        this.tip = tip;
        this.resource = resource;
        this.before = before;
    }

    static Decision decide(MetadataImage tip, AlterConfigs request) {
        ConfigResource resource = known(request.getResource());
        if (StandingRecords.holdConfigsOf(resource) && !Text.isName(resource.getName())) {
            throw new Refusal(Reason.INVALID_REQUEST, Text.whyNoName(resource.getName()));
        }
        ConfigChanges changes = new ConfigChanges(tip, resource, Lookups.configs(tip, resource));
        if (request.hasIfChangedAt()) {
            changes.requireUnchanged(request.getIfChangedAt());
        }
        changes.read(request.getEditsList());
        if (request.getUnsetOthers()) {
            changes.unsetOthers();
        }
        changes.requireOneMinimum();
        Records records = new Records();
        changes.addTo(records);
        changes.addConsequences(records);
        if (StandingRecords.holdConfigsOf(resource)) {
            records.requireRoomForStanding(tip);
        }
        return records.decision(Cause.CONFIGS_ALTERED, WriteResult.getDefaultInstance());
    }

    static void addForNewTopic(MetadataImage tip, String name, Map<String, String> configs, Records records) {
        if (configs.isEmpty()) {
            return;
        }
        ConfigChanges changes = new ConfigChanges(tip, ConfigResources.topic(name), ImmutableMap.of());
        changes.requireRoom(configs.size());
        changes.read(configs.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(config -> ConfigEdit.newBuilder()
                        .setKey(config.getKey())
                        .setValue(config.getValue())
                        .build())
                .toList());
        changes.addTo(records);
    }

    static MetadataRecord.Builder recordFor(ConfigResource resource, String key, @Nullable String value) {
        ConfigRecord.Builder record =
                ConfigRecord.newBuilder().setResource(resource).setKey(key);
        return MetadataRecord.newBuilder().setConfig(value == null ? record : record.setValue(value));
    }

    /** Fields that this version does not know must not get into the log. */
    private static ConfigResource known(ConfigResource resource) {
        return ConfigResource.newBuilder()
                .setTypeValue(resource.getTypeValue())
                .setName(resource.getName())
                .build();
    }

    private boolean isFor(ConfigResource.Type type) {
        return resource.getType() == type;
    }

    private @Nullable String after(String key) {
        return named.getOrDefault(key, before.get(key));
    }

    private boolean changes(String key) {
        return named.containsKey(key) && !Objects.equals(named.get(key), before.get(key));
    }

    private void requireUnchanged(long changedAt) {
        if (!isFor(ConfigResource.Type.TOPIC)) {
            throw new Refusal(
                    Reason.INVALID_REQUEST,
                    "Only a topic's configs can be changed conditionally. Leave the condition out.");
        }
        Conditions.requireUnchanged(Lookups.topic(tip, resource.getName()), changedAt);
    }

    private void read(List<ConfigEdit> edits) {
        Limits.requirePerWrite(edits.size(), "config edits", Limits.MAX_CONFIG_EDITS_PER_WRITE);
        int listEdits = 0;
        for (ConfigEdit edit : edits) {
            if (edit.getOperation() != ConfigEdit.Operation.SET) {
                Limits.requirePerWrite(
                        ++listEdits, "or more appends and subtractions", Limits.MAX_LIST_EDITS_PER_WRITE);
            }
            if (named.containsKey(edit.getKey())) {
                throw new Refusal(
                        Reason.INVALID_REQUEST, "Config " + quote(edit.getKey()) + " is edited twice. Name it once.");
            }
            named.put(edit.getKey(), ConfigValues.after(tip, resource, edit));
        }
    }

    private void unsetOthers() {
        for (String key : before.keySet()) {
            if (!named.containsKey(key)) {
                named.put(key, null);
                Limits.require(
                        "The write would edit",
                        named.size(),
                        "or more configs",
                        Limits.MAX_CONFIG_EDITS_PER_WRITE,
                        "Unset some by name first.");
            }
        }
    }

    /** Eligible leaders are right only while the controller and every broker agree on the minimum. */
    private void requireOneMinimum() {
        if (!changes(TopicKeys.MIN_IN_SYNC)) {
            return;
        }
        if (isFor(ConfigResource.Type.BROKER)) {
            throw ConfigValues.invalid(
                    TopicKeys.MIN_IN_SYNC + " must be the same on every broker. Set it on the topic or the cluster.");
        }
        if (isFor(ConfigResource.Type.CLUSTER) && after(TopicKeys.MIN_IN_SYNC) == null) {
            throw ConfigValues.invalid(
                    "The cluster must have a " + TopicKeys.MIN_IN_SYNC + ". Give it a value, such as 1.");
        }
        // Raising it now could make a list that the last change left stale look right again.
        if (tip.configSweepAt() >= 0) {
            throw new Refusal(
                    Reason.BUSY,
                    "The cluster's last config change is still being applied to its partitions. Try again shortly.");
        }
    }

    private void addTo(Records records) {
        int count = before.size();
        for (String key : named.keySet()) {
            String old = before.get(key);
            String value = named.get(key);
            if (!Objects.equals(old, value) || (value != null && reloadsWhenSetAgain(key))) {
                count += (value != null ? 1 : 0) - (old != null ? 1 : 0);
                records.add(recordFor(resource, key, value));
            }
        }
        requireRoom(count);
        if (isFor(ConfigResource.Type.TOPIC)) {
            TopicConfigs.requireConsistent(tip, before::get, this::after);
        }
    }

    /** That is how Kafka's brokers are told to read a renewed key store from the same path. */
    private boolean reloadsWhenSetAgain(String key) {
        return isFor(ConfigResource.Type.BROKER) && !key.startsWith(TopicKeys.FREE_PREFIX);
    }

    private void requireRoom(int count) {
        int limit = isFor(ConfigResource.Type.CLUSTER)
                ? Limits.MAX_CLUSTER_CONFIGS
                : Limits.MAX_CONFIGS_PER_TOPIC_OR_BROKER;
        Limits.require("The resource would have", count, "configs", limit, "Keep fewer.");
    }

    /** A lower minimum voids lists of eligible leaders, and consent to unclean elections may end an outage. */
    private void addConsequences(Records records) {
        if (!changes(TopicKeys.MIN_IN_SYNC) && !changes(TopicKeys.UNCLEAN_ELECTION)) {
            return;
        }
        if (isFor(ConfigResource.Type.CLUSTER)) {
            Sweeps.beginForConfigs(tip, records);
        } else if (isFor(ConfigResource.Type.TOPIC)) {
            MetadataImage configured = records.appliedTo(tip);
            Topic topic = Lookups.topic(configured, resource.getName());
            PartitionChanges partitions = new PartitionChanges(configured, records);
            for (int index = 0; index < topic.partitionCount(); index++) {
                if (Sweeps.dependsOnConfigs(topic.partition(index))) {
                    partitions.repair(topic, index);
                }
            }
        }
    }
}
