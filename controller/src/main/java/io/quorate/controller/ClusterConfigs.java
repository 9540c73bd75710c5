package io.quorate.controller;

import com.google.common.collect.ImmutableMap;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.keys.ValueRule;
import java.util.Objects;

/**
 * The configs of the cluster and its brokers that have a meaning here. Any other key is taken unchecked, as Kafka's
 * controller takes it: only the brokers know what they accept.
 */
final class ClusterConfigs {
    static final String TIERED_STORAGE = "remote.log.storage.system.enable";

    private static final String PARTITIONS = "num.partitions";
    private static final String REPLICATION_FACTOR = "default.replication.factor";
    private static final String TOPIC_DELETION = "delete.topic.enable";

    private static final ImmutableMap<String, ValueRule> RULES = ImmutableMap.<String, ValueRule>builder()
            .put(PARTITIONS, ValueRule.between(1, Limits.MAX_PARTITIONS_PER_TOPIC))
            .put(REPLICATION_FACTOR, ValueRule.between(1, Limits.MAX_BROKERS))
            .put(TOPIC_DELETION, ValueRule.BOOLEAN)
            .put(TIERED_STORAGE, ValueRule.BOOLEAN)
            .put("min.insync.replicas", ValueRule.intFrom(1))
            .put("unclean.leader.election.enable", ValueRule.BOOLEAN)
            .put("auto.leader.rebalance.enable", ValueRule.BOOLEAN)
            .buildOrThrow();

    private ClusterConfigs() {}

    static ValueRule ruleFor(String key) {
        return Objects.requireNonNullElse(RULES.get(key), ValueRule.ANYTHING);
    }

    static int defaultPartitions(MetadataImage tip) {
        return (int) ValueRule.number(tip.clusterConfigs().get(PARTITIONS), 1);
    }

    static int defaultReplicationFactor(MetadataImage tip) {
        return (int) ValueRule.number(tip.clusterConfigs().get(REPLICATION_FACTOR), 1);
    }

    static boolean allowsTopicDeletion(MetadataImage tip) {
        return ValueRule.isTrue(tip.clusterConfigs().getOrDefault(TOPIC_DELETION, "true"));
    }

    static boolean hasTieredStorage(MetadataImage tip) {
        return ValueRule.isTrue(tip.clusterConfigs().get(TIERED_STORAGE));
    }
}
