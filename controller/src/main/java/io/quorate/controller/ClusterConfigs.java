package io.quorate.controller;

import com.google.common.collect.ImmutableMap;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.metadata.keys.ValueRule;
import java.util.Objects;

/**
 * The configs of the cluster and its brokers that have a meaning here or to topics. Any other key is taken unchecked,
 * as Kafka's controller takes it: only the brokers know what they accept.
 */
final class ClusterConfigs {
    static final String TIERED_STORAGE = "remote.log.storage.system.enable";

    private static final String PARTITIONS = "num.partitions";
    private static final String REPLICATION_FACTOR = "default.replication.factor";
    private static final String TOPIC_DELETION = "delete.topic.enable";
    private static final String REBALANCING = "auto.leader.rebalance.enable";
    private static final String REBALANCE_SECONDS = "leader.imbalance.check.interval.seconds";
    private static final String PLANNING = "auto.replica.rebalance.enable";
    private static final String DEAD_SECONDS = "auto.replica.rebalance.dead.seconds";
    private static final String JOINED_SECONDS = "auto.replica.rebalance.joined.seconds";
    private static final String THROTTLE = "auto.replica.rebalance.throttle";
    private static final long DEFAULT_DEAD_SECONDS = 900;
    private static final long DEFAULT_JOINED_SECONDS = 60;
    private static final long DEFAULT_REBALANCE_SECONDS = 300;

    private static final ImmutableMap<String, ValueRule> RULES = ImmutableMap.<String, ValueRule>builder()
            .put(PARTITIONS, ValueRule.between(1, Limits.MAX_PARTITIONS_PER_TOPIC))
            .put(REPLICATION_FACTOR, ValueRule.between(1, Limits.MAX_REPLICAS_PER_PARTITION))
            .put(TOPIC_DELETION, ValueRule.BOOLEAN)
            .put(TIERED_STORAGE, ValueRule.BOOLEAN)
            .put(REBALANCING, ValueRule.BOOLEAN)
            .put(REBALANCE_SECONDS, ValueRule.intFrom(1))
            .put(PLANNING, ValueRule.BOOLEAN)
            .put(DEAD_SECONDS, ValueRule.intFrom(1))
            .put(JOINED_SECONDS, ValueRule.intFrom(0))
            .put(THROTTLE, ValueRule.longFrom(0))
            .buildOrThrow();

    private ClusterConfigs() {}

    static ValueRule ruleFor(String key) {
        TopicKeys.Key inherited = TopicKeys.inheritedFrom(key);
        return inherited != null ? inherited.rule() : Objects.requireNonNullElse(RULES.get(key), ValueRule.ANYTHING);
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

    static boolean rebalancesLeaders(MetadataImage tip) {
        return ValueRule.isTrue(tip.clusterConfigs().getOrDefault(REBALANCING, "true"));
    }

    static long rebalanceIntervalMs(MetadataImage tip) {
        return 1_000 * ValueRule.number(tip.clusterConfigs().get(REBALANCE_SECONDS), DEFAULT_REBALANCE_SECONDS);
    }

    static boolean plansByItself(MetadataImage tip) {
        return ValueRule.isTrue(tip.clusterConfigs().get(PLANNING));
    }

    static long deadAfterMs(MetadataImage tip) {
        return 1_000 * ValueRule.number(tip.clusterConfigs().get(DEAD_SECONDS), DEFAULT_DEAD_SECONDS);
    }

    static long joinedAfterMs(MetadataImage tip) {
        return 1_000 * ValueRule.number(tip.clusterConfigs().get(JOINED_SECONDS), DEFAULT_JOINED_SECONDS);
    }

    static long automaticThrottle(MetadataImage tip) {
        return ValueRule.number(tip.clusterConfigs().get(THROTTLE), 0);
    }
}
