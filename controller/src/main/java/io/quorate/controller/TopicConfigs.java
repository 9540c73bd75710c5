package io.quorate.controller;

import static com.google.common.base.Verify.verifyNotNull;
import static io.quorate.controller.ConfigValues.invalid;
import static io.quorate.metadata.Refusal.quote;
import static io.quorate.metadata.keys.ValueRule.isTrue;

import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.metadata.keys.ValueRule;
import org.jspecify.annotations.Nullable;

/** Which keys a topic may have, and which of their values cannot go together. */
final class TopicConfigs {
    /** A topic's own value for a key, or null if it is not set. */
    interface Values {
        @Nullable
        String get(String key);
    }

    private static final long SAME_AS_RETENTION = -2;

    private TopicConfigs() {}

    static ValueRule ruleFor(String key) {
        TopicKeys.Key known = TopicKeys.named(key);
        if (known == null) {
            throw invalid(quote(key) + " is not a topic config. The nearest is " + Text.nearest(key, TopicKeys.names())
                    + "; for a key of your own, begin it with " + quote(TopicKeys.FREE_PREFIX) + ".");
        }
        return known.rule();
    }

    /** Checks the rules that span keys, on the configs that the topic would have. */
    static void requireConsistent(MetadataImage tip, Values before, Values after) {
        if (number(after, "min.compaction.lag.ms") > number(after, "max.compaction.lag.ms")) {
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
            requireConsistentRetention(after, "ms");
            requireConsistentRetention(after, "bytes");
        } else if (wasRemote && !isTrue(after.get("remote.log.delete.on.disable"))) {
            throw invalid("Turning remote storage off deletes the remote data. Set remote.log.delete.on.disable to "
                    + "agree to that, or remote.log.copy.disable to keep it.");
        }
    }

    private static void requireConsistentRetention(Values configs, String unit) {
        String totalKey = "retention." + unit;
        String localKey = "local.retention." + unit;
        String lagKey = "remote.copy.lag." + unit;
        long total = orForever(number(configs, totalKey));
        long localSetting = number(configs, localKey);
        long local = localSetting == SAME_AS_RETENTION ? total : orForever(localSetting);
        if (local > total) {
            throw invalid(localKey + " would be above " + totalKey + ". Lower one or raise the other.");
        }
        if (local != total && isTrue(configs.get("remote.log.copy.disable"))) {
            throw invalid("With remote.log.copy.disable, " + localKey + " must equal " + totalKey + ". Set it to -2.");
        }
        if (number(configs, lagKey) > local) {
            throw invalid(lagKey + " would be above the local retention. Lower it, or raise " + localKey + ".");
        }
    }

    private static long number(Values configs, String key) {
        String builtIn = verifyNotNull(TopicKeys.named(key)).builtIn();
        return ValueRule.number(configs.get(key), ValueRule.number(builtIn, 0));
    }

    private static long orForever(long retention) {
        return retention < 0 ? Long.MAX_VALUE : retention;
    }
}
