package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.protobuf.UnknownFieldSet;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.FeatureRange;
import io.quorate.proto.api.Reason;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.FeatureLevelRecord;
import io.quorate.proto.log.MetadataRecord;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The feature levels that a cluster runs at, and the brokers that can run with them. */
final class Features {
    private static final String METADATA_VERSION = KafkaFeature.METADATA.featureName();

    private Features() {}

    /** The log's first batch, or null once that is written. */
    static Decision.@Nullable Append founding(MetadataImage tip) {
        if (!tip.features().isEmpty()) {
            return null;
        }
        Records records = new Records();
        for (KafkaFeature feature : KafkaFeature.values()) {
            if (feature.founding > 0) {
                records.add(recordFor(feature.featureName(), feature.founding));
            }
        }
        records.add(recordFor(FormatLevel.FEATURE, FormatLevel.FIRST));
        // Every broker must apply the minimum that the controller reckons with, and none a default of its own.
        records.add(ConfigChanges.recordFor(ConfigResources.CLUSTER, TopicKeys.MIN_IN_SYNC, "1"));
        return records.append(Cause.CLUSTER_FOUNDED);
    }

    static MetadataRecord.Builder recordFor(String name, int level) {
        return MetadataRecord.newBuilder()
                .setFeatureLevel(FeatureLevelRecord.newBuilder().setName(name).setLevel(level));
    }

    /** A fenced broker counts too, as it may return. One that does not list our feature is never sent our records. */
    static Decision.@Nullable Append raiseFormat(MetadataImage tip, int controllersLevel) {
        int level = tip.brokers().stream()
                .flatMap(broker -> broker.registration().getFeaturesList().stream())
                .filter(range -> range.getName().equals(FormatLevel.FEATURE))
                .mapToInt(FeatureRange::getMaxLevel)
                .reduce(controllersLevel, Math::min);
        if (level <= FormatLevel.of(tip)) {
            return null;
        }
        Records records = new Records();
        records.add(recordFor(FormatLevel.FEATURE, level));
        return records.append(Cause.FORMAT_RAISED);
    }

    /** A broker's ranges as they are to be logged, if it can run here. One that lists none is taken at its word. */
    static Collection<FeatureRange> readSupported(MetadataImage tip, List<FeatureRange> listed) {
        Limits.require("The broker lists", listed.size(), "features", Limits.MAX_FEATURES_PER_BROKER, "List fewer.");
        Map<String, FeatureRange> ranges = new LinkedHashMap<>();
        for (FeatureRange range : listed) {
            if (!isWellFormed(range) || ranges.put(range.getName(), known(range)) != null) {
                throw new Refusal(
                        Reason.INVALID_REGISTRATION,
                        "Feature " + quote(range.getName())
                                + " is malformed or repeated. List each once, by a name and "
                                + "a range of levels within 0 to " + Short.MAX_VALUE + ".");
            }
        }
        if (!ranges.isEmpty()) {
            requireSupport(tip, ranges);
        }
        return ranges.values();
    }

    private static boolean isWellFormed(FeatureRange range) {
        return Text.isMadeOf(Text.PRINTABLE, Limits.MAX_FEATURE_NAME_CHARS, range.getName())
                && range.getMinLevel() >= 0
                && range.getMinLevel() <= range.getMaxLevel()
                && range.getMaxLevel() <= Short.MAX_VALUE;
    }

    private static FeatureRange known(FeatureRange range) {
        return range.toBuilder()
                .setUnknownFields(UnknownFieldSet.getDefaultInstance())
                .build();
    }

    private static void requireSupport(MetadataImage tip, Map<String, FeatureRange> ranges) {
        boolean isKafka = ranges.keySet().stream().anyMatch(name -> !name.equals(FormatLevel.FEATURE));
        if (isKafka && !ranges.containsKey(METADATA_VERSION)) {
            throw new Refusal(
                    Reason.INVALID_REGISTRATION,
                    "The broker lists features, but not " + METADATA_VERSION + ". List that too, or none.");
        }
        tip.features().forEach((name, level) -> {
            FeatureRange range = ranges.getOrDefault(name, FeatureRange.getDefaultInstance());
            // Neither kind of broker need know the other's features.
            boolean applies = ranges.containsKey(name) || (isKafka && KafkaFeature.named(name) != null);
            if (applies && (level < range.getMinLevel() || level > range.getMaxLevel())) {
                throw new Refusal(
                        Reason.UNSUPPORTED_VERSION,
                        "The cluster has " + name + " at level " + level + ", but the broker supports "
                                + range.getMinLevel() + " to " + range.getMaxLevel()
                                + ". Run a version of the broker that supports it.");
            }
        });
    }
}
