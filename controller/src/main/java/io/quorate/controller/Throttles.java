package io.quorate.controller;

import com.google.common.collect.ImmutableList;
import io.quorate.metadata.Broker;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Topic;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.StartPlan;
import io.quorate.proto.log.MoveRecord;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps Kafka's replication throttle on just the replicas that a plan is moving. Lists that an operator has set stay as they are. */
final class Throttles {
    private static final ImmutableList<String> RATES =
            ImmutableList.of("leader.replication.throttled.rate", "follower.replication.throttled.rate");

    private Throttles() {}

    /** A plan clears the rates when it ends, and so must not find any. */
    static void requireNone(MetadataImage tip, StartPlan plan) {
        for (Broker broker : tip.brokers()) {
            if (plan.getThrottle() > 0 && RATES.stream().anyMatch(tip.brokerConfigs(broker.id())::containsKey)) {
                throw ConfigValues.invalid("Broker " + broker.id() + " has a replication throttle already. Unset "
                        + String.join(" and ", RATES) + ", or give the plan no throttle.");
            }
        }
    }

    /** A rate that is there stays, so that an operator can change it midway. */
    static void setRates(MetadataImage tip, int brokerId, long rate, Records records) {
        for (String key : RATES) {
            if (!tip.brokerConfigs(brokerId).containsKey(key)) {
                records.add(ConfigChanges.recordFor(ConfigResources.broker(brokerId), key, Long.toString(rate)));
            }
        }
    }

    static void clearRates(MetadataImage tip, Records records) {
        for (int id : tip.configuredBrokers()) {
            RATES.stream()
                    .filter(tip.brokerConfigs(id)::containsKey)
                    .forEach(key -> records.add(ConfigChanges.recordFor(ConfigResources.broker(id), key, null)));
        }
    }

    /** For a topic whose moves in flight were the first, and are now the second. */
    static void updateLists(Topic topic, List<MoveRecord> before, List<MoveRecord> after, Records records) {
        update(topic, TopicKeys.THROTTLED_LEADERS, listOf(before, false), listOf(after, false), records);
        update(topic, TopicKeys.THROTTLED_FOLLOWERS, listOf(before, true), listOf(after, true), records);
    }

    private static void update(
            Topic topic, String key, @Nullable String before, @Nullable String after, Records records) {
        String present = topic.configs().get(key);
        if ((present == null || present.equals(before)) && !Objects.equals(present, after)) {
            records.add(ConfigChanges.recordFor(ConfigResources.topic(topic.name()), key, after));
        }
    }

    private static @Nullable String listOf(List<MoveRecord> moves, boolean newReplicas) {
        String list = moves.stream()
                .sorted(Comparator.comparingInt(MoveRecord::getPartition))
                .flatMap(move -> (newReplicas
                                ? move.getToList().stream()
                                        .filter(id -> !move.getFromList().contains(id))
                                : move.getFromList().stream())
                        .map(id -> move.getPartition() + ":" + id))
                .collect(Collectors.joining(","));
        return list.isEmpty() ? null : list.length() > Limits.MAX_CONFIG_VALUE_BYTES ? "*" : list;
    }
}
