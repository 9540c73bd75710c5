package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.metadata.keys.ValueRule;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.ConfigRecord;
import io.quorate.proto.log.MetadataRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sets and unsets the configs of one resource, all or none. */
final class ConfigChanges {
    /** Printable ASCII, less what would make {@code KEY=VALUE} ambiguous. */
    private static final CharMatcher KEY_CHARS =
            CharMatcher.inRange('!', '~').and(CharMatcher.isNot('=')).precomputed();

    private ConfigChanges() {}

    static Decision decide(MetadataImage tip, AlterConfigs request) {
        Records records = new Records();
        add(tip, request.getResource(), Lookups.configs(tip, request.getResource()), request.getEditsList(), records);
        return records.decision(Cause.CONFIGS_ALTERED, WriteResult.getDefaultInstance());
    }

    static void addForNewTopic(MetadataImage tip, String name, Map<String, String> configs, Records records) {
        requireRoom(ConfigResource.Type.TOPIC, configs.size());
        List<ConfigEdit> edits = configs.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(config -> ConfigEdit.newBuilder()
                        .setKey(config.getKey())
                        .setValue(config.getValue())
                        .build())
                .toList();
        add(tip, ConfigResources.topic(name), ImmutableMap.of(), edits, records);
    }

    private static void add(
            MetadataImage tip,
            ConfigResource resource,
            Map<String, String> before,
            List<ConfigEdit> edits,
            Records records) {
        Limits.require(
                "The write has",
                edits.size(),
                "config edits",
                Limits.MAX_CONFIG_EDITS_PER_WRITE,
                "Split it into several.");
        requireDistinctKeys(edits);
        int count = before.size();
        for (ConfigEdit edit : edits) {
            requireValid(resource.getType(), edit);
            String old = before.get(edit.getKey());
            if (!Objects.equals(old, valueOf(edit))) {
                count += (edit.hasValue() ? 1 : 0) - (old != null ? 1 : 0);
                records.add(recordFor(resource, edit));
            }
        }
        requireRoom(resource.getType(), count);
        if (resource.getType() == ConfigResource.Type.TOPIC) {
            TopicConfigs.requireConsistent(tip, before::get, key -> valueAfter(edits, before, key));
        }
    }

    private static MetadataRecord.Builder recordFor(ConfigResource resource, ConfigEdit edit) {
        // Fields that this version does not know must not get into the log.
        ConfigResource known = resource.getUnknownFields().isEmpty()
                ? resource
                : ConfigResource.newBuilder()
                        .setType(resource.getType())
                        .setName(resource.getName())
                        .build();
        ConfigRecord.Builder record =
                ConfigRecord.newBuilder().setResource(known).setKey(edit.getKey());
        if (edit.hasValue()) {
            record.setValue(edit.getValue());
        }
        return MetadataRecord.newBuilder().setConfig(record);
    }

    private static @Nullable String valueOf(ConfigEdit edit) {
        return edit.hasValue() ? edit.getValue() : null;
    }

    private static @Nullable String valueAfter(List<ConfigEdit> edits, Map<String, String> before, String key) {
        for (ConfigEdit edit : edits) {
            if (edit.getKey().equals(key)) {
                return valueOf(edit);
            }
        }
        return before.get(key);
    }

    private static void requireDistinctKeys(List<ConfigEdit> edits) {
        if (edits.size() < 2) {
            return;
        }
        Set<String> keys = new HashSet<>();
        for (ConfigEdit edit : edits) {
            if (!keys.add(edit.getKey())) {
                throw new Refusal(
                        Reason.INVALID_REQUEST, "Config " + quote(edit.getKey()) + " is edited twice. Name it once.");
            }
        }
    }

    private static void requireValid(ConfigResource.Type type, ConfigEdit edit) {
        String key = edit.getKey();
        if (!Text.isMadeOf(KEY_CHARS, Limits.MAX_CONFIG_KEY_CHARS, key)) {
            throw new Refusal(
                    Reason.INVALID_CONFIG,
                    quote(key) + " is not a config key. Use 1 to " + Limits.MAX_CONFIG_KEY_CHARS
                            + " printable ASCII characters, with no space or '='.");
        }
        if (edit.getValue().length() > Limits.MAX_CONFIG_VALUE_CHARS) {
            throw new Refusal(
                    Reason.INVALID_CONFIG,
                    "The value of " + quote(key) + " has " + edit.getValue().length() + " characters. Use at most "
                            + Limits.MAX_CONFIG_VALUE_CHARS + ".");
        }
        if (edit.hasValue() && !key.startsWith(TopicKeys.FREE_PREFIX)) {
            ValueRule rule =
                    type == ConfigResource.Type.TOPIC ? TopicConfigs.ruleFor(key) : ClusterConfigs.ruleFor(key);
            if (!rule.accepts(edit.getValue())) {
 throw new Refusal(Reason.INVALID_CONFIG, quote(edit.getValue()) + " is not a value for " + key + ". Use " + rule.expected() + ".");
}
        }
    }

    private static void requireRoom(ConfigResource.Type type, int count) {
        int limit = type == ConfigResource.Type.CLUSTER
                ? Limits.MAX_CLUSTER_CONFIGS
                : Limits.MAX_CONFIGS_PER_TOPIC_OR_BROKER;
        Limits.require("The resource would have", count, "configs", limit, "Keep fewer.");
    }
}
