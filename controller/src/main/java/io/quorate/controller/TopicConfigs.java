package io.quorate.controller;

import static io.quorate.controller.ValueRule.BOOLEAN;
import static io.quorate.controller.ValueRule.between;
import static io.quorate.controller.ValueRule.intFrom;
import static io.quorate.controller.ValueRule.isTrue;
import static io.quorate.controller.ValueRule.listOf;
import static io.quorate.controller.ValueRule.longFrom;
import static io.quorate.controller.ValueRule.number;
import static io.quorate.controller.ValueRule.oneOf;
import static io.quorate.metadata.Refusal.quote;

import com.google.common.collect.ImmutableMap;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Reason;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The topic configs of Kafka 4.4: what each accepts, and which values cannot go together. */
final class TopicConfigs {
    /** A topic's own value for a key, or null if it is not set. */
    interface Values {
        @Nullable
        String get(String key);
    }

    private static final long UNLIMITED = -1;
    private static final long SAME_AS_RETENTION = -2;
    private static final long DEFAULT_RETENTION_MS = 604_800_000;

    private static final ValueRule THROTTLED_REPLICAS = listOf(
                    "a list of PARTITION:BROKER items",
                    Pattern.compile("([0-9]+:[0-9]+)?").asMatchPredicate())
            .or("*");

    private static final ImmutableMap<String, ValueRule> RULES = ImmutableMap.<String, ValueRule>builder()
            .put(
                    "cleanup.policy",
                    listOf(
                            "a list of compact and delete",
                            oneOf("compact", "delete").accepts()))
            .put("compression.gzip.level", between(1, 9).or("-1"))
            .put("compression.lz4.level", between(1, 17))
            .put("compression.type", oneOf("producer", "uncompressed", "gzip", "snappy", "lz4", "zstd"))
            .put("compression.zstd.level", between(-131_072, 22))
            .put("delete.retention.ms", longFrom(0))
            .put("errors.deadletterqueue.group.enable", BOOLEAN)
            .put("file.delete.delay.ms", longFrom(0))
            .put("flush.messages", longFrom(1))
            .put("flush.ms", longFrom(0))
            .put("follower.replication.throttled.replicas", THROTTLED_REPLICAS)
            .put("index.interval.bytes", intFrom(0))
            .put("internal.segment.bytes", intFrom(Integer.MIN_VALUE))
            .put("leader.replication.throttled.replicas", THROTTLED_REPLICAS)
            .put("local.retention.bytes", longFrom(SAME_AS_RETENTION))
            .put("local.retention.ms", longFrom(SAME_AS_RETENTION))
            .put("max.compaction.lag.ms", longFrom(1))
            .put("max.decompressed.message.bytes", between(1, 2_147_483_639))
            .put("max.message.bytes", intFrom(0))
            .put("message.timestamp.after.max.ms", longFrom(0))
            .put("message.timestamp.before.max.ms", longFrom(0))
            .put("message.timestamp.type", oneOf("CreateTime", "LogAppendTime"))
            .put("min.cleanable.dirty.ratio", ValueRule.FRACTION)
            .put("min.compaction.lag.ms", longFrom(0))
            .put("min.insync.replicas", intFrom(1))
            .put("preallocate", BOOLEAN)
            .put("remote.copy.lag.bytes", longFrom(-1))
            .put("remote.copy.lag.ms", longFrom(-1))
            .put("remote.log.copy.disable", BOOLEAN)
            .put("remote.log.delete.on.disable", BOOLEAN)
            .put("remote.storage.enable", BOOLEAN)
            .put("retention.bytes", longFrom(Long.MIN_VALUE))
            .put("retention.ms", longFrom(UNLIMITED))
            .put("segment.bytes", intFrom(1_048_576))
            .put("segment.index.bytes", intFrom(4))
            .put("segment.jitter.ms", longFrom(0))
            .put("segment.ms", longFrom(1))
            .put("unclean.leader.election.enable", BOOLEAN)
            .buildOrThrow();

    private TopicConfigs() {}

    static ValueRule ruleFor(String key) {
        ValueRule rule = RULES.get(key);
        if (rule == null) {
            throw invalid(quote(key) + " is not a topic config. The nearest is " + Text.nearest(key, RULES.keySet())
                    + "; for a key of your own, begin it with " + quote(ConfigChanges.FREE_PREFIX) + ".");
        }
        return rule;
    }

    /** Checks the rules that span keys, on the configs that the topic would have. */
    static void requireConsistent(MetadataImage tip, Values before, Values after) {
        if (number(after.get("min.compaction.lag.ms"), 0)
                > number(after.get("max.compaction.lag.ms"), Long.MAX_VALUE)) {
            throw invalid("min.compaction.lag.ms would be above max.compaction.lag.ms. Lower one or raise the other.");
        }
        boolean wasRemote = isTrue(before.get("remote.storage.enable"));
        if (isTrue(after.get("remote.storage.enable"))) {
            if (!wasRemote && !ClusterConfigs.hasTieredStorage(tip)) {
                throw invalid("remote.storage.enable needs tiered storage. If the brokers have it, set the cluster's "
                        + ClusterConfigs.TIERED_STORAGE + " to true.");
            }
            if (ValueRule.items(after.get("cleanup.policy")).contains("compact")) {
                throw invalid("A compacted topic cannot use remote storage. Take compact out of cleanup.policy.");
            }
            requireConsistentRetention(after, "ms", DEFAULT_RETENTION_MS);
            requireConsistentRetention(after, "bytes", UNLIMITED);
        } else if (wasRemote && !isTrue(after.get("remote.log.delete.on.disable"))) {
            throw invalid("Turning remote storage off deletes the remote data. Set remote.log.delete.on.disable to "
                    + "agree to that, or remote.log.copy.disable to keep it.");
        }
    }

    private static void requireConsistentRetention(Values configs, String unit, long defaultRetention) {
        String totalKey = "retention." + unit;
        String localKey = "local.retention." + unit;
        String lagKey = "remote.copy.lag." + unit;
        long total = orForever(number(configs.get(totalKey), defaultRetention));
        long localSetting = number(configs.get(localKey), SAME_AS_RETENTION);
        long local = localSetting == SAME_AS_RETENTION ? total : orForever(localSetting);
        if (local > total) {
            throw invalid(localKey + " would be above " + totalKey + ". Lower one or raise the other.");
        }
        if (local != total && isTrue(configs.get("remote.log.copy.disable"))) {
            throw invalid("With remote.log.copy.disable, " + localKey + " must equal " + totalKey + ". Set it to -2.");
        }
        if (number(configs.get(lagKey), 0) > local) {
            throw invalid(lagKey + " would be above the local retention. Lower it, or raise " + localKey + ".");
        }
    }

    private static long orForever(long retention) {
        return retention < 0 ? Long.MAX_VALUE : retention;
    }

    private static Refusal invalid(String message) {
        return new Refusal(Reason.INVALID_CONFIG, message);
    }
}
