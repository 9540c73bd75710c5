package io.quorate.metadata.keys;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The configs that Kafka 4.4 knows for a group, and for a subscription to clients' metrics. */
public final class GroupKeys {
    private static final ValueRule OFFSET_RESET = new ValueRule(
            "latest, earliest, or by_duration: and a duration such as PT1H", false, GroupKeys::isOffsetReset);

    public static final ImmutableMap<String, ValueRule> OF_GROUPS = ImmutableMap.<String, ValueRule>builder()
            .put("consumer.assignment.interval.ms", ValueRule.intFrom(0))
            .put("consumer.assignor.offload.enable", ValueRule.BOOLEAN)
            .put("consumer.heartbeat.interval.ms", ValueRule.intFrom(1))
            .put("consumer.session.timeout.ms", ValueRule.intFrom(1))
            .put("errors.deadletterqueue.copy.record.enable", ValueRule.BOOLEAN)
            .put("errors.deadletterqueue.topic.name", ValueRule.ANYTHING)
            .put("share.assignment.interval.ms", ValueRule.intFrom(0))
            .put("share.assignor.offload.enable", ValueRule.BOOLEAN)
            .put("share.auto.offset.reset", OFFSET_RESET)
            .put("share.delivery.count.limit", ValueRule.intFrom(2))
            .put("share.heartbeat.interval.ms", ValueRule.intFrom(1))
            .put("share.isolation.level", ValueRule.oneOf("read_committed", "read_uncommitted"))
            .put("share.partition.max.record.locks", ValueRule.intFrom(100))
            .put("share.record.lock.duration.ms", ValueRule.intFrom(1000))
            .put("share.renew.acknowledge.enable", ValueRule.BOOLEAN)
            .put("share.session.timeout.ms", ValueRule.intFrom(1))
            .put("streams.acceptable.recovery.lag", ValueRule.longFrom(0))
            .put("streams.assignment.interval.ms", ValueRule.intFrom(0))
            .put("streams.assignor.name", ValueRule.ANYTHING)
            .put("streams.assignor.offload.enable", ValueRule.BOOLEAN)
            .put("streams.heartbeat.interval.ms", ValueRule.intFrom(1))
            .put("streams.initial.rebalance.delay.ms", ValueRule.intFrom(0))
            .put("streams.num.standby.replicas", ValueRule.intFrom(0))
            .put("streams.num.warmup.replicas", ValueRule.intFrom(0))
            .put("streams.rack.aware.assignment.tags", ValueRule.ANYTHING)
            .put("streams.session.timeout.ms", ValueRule.intFrom(1))
            .put("streams.task.offset.interval.ms", ValueRule.intFrom(1))
            .buildOrThrow();

    private static final ImmutableSet<String> MATCHED = ImmutableSet.of(
            "client_id",
            "client_instance_id",
            "client_software_name",
            "client_software_version",
            "client_source_address",
            "client_source_port");

    public static final ImmutableMap<String, ValueRule> OF_CLIENT_METRICS = ImmutableMap.of(
            "interval.ms", ValueRule.between(100, 3_600_000),
            "match", ValueRule.listOf("a list of NAME=REGEX, with names from " + MATCHED, GroupKeys::isMatch),
            "metrics", ValueRule.ANYTHING);

    private GroupKeys() {}

    private static boolean isOffsetReset(String value) {
        String prefix = "by_duration:";
        try {
            return value.startsWith(prefix)
                    ? !Duration.parse(value.substring(prefix.length())).isNegative()
                    : value.equals("latest") || value.equals("earliest");
        } catch (DateTimeParseException e) {
            return false;
        }
    }

    private static boolean isMatch(String item) {
        List<String> sides = Splitter.on('=').trimResults().splitToList(item);
        if (sides.size() != 2 || !MATCHED.contains(sides.get(0))) {
            return false;
        }
        try {
            Pattern.compile(sides.get(1));
            return true;
        } catch (PatternSyntaxException e) {
            return false;
        }
    }
}
