package io.quorate.controller;

import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.FeatureRange;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The features of Kafka's that a cluster runs at. It is founded at the levels of Kafka 4.0, the oldest that can join, and
 * moves to those of its first Kafka broker.
 */
public enum KafkaFeature {
    /** Kafka's brokers need this one first. */
    METADATA("metadata.version", 25, 25, 33),
    TRANSACTION("transaction.version", 0, 2, 2),
    GROUP("group.version", 0, 1, 1),
    /** Every election counts on it, so it cannot be turned off. */
    ELIGIBLE_LEADERS("eligible.leader.replicas.version", 1, 1, 1),
    SHARE("share.version", 0, 0, 2),
    STREAMS("streams.version", 0, 0, 1),
    /** At 1, brokers learn the voters from the log. The quorum sets it by itself. */
    KRAFT("kraft.version", 0, 0, 1);

    private final String featureName;
    private final int lowest;
    final int founding;
    private final int highest;

    KafkaFeature(String featureName, int lowest, int founding, int highest) {
        this.featureName = featureName;
        this.lowest = lowest;
        this.founding = founding;
        this.highest = highest;
    }

    public static @Nullable KafkaFeature named(String name) {
        return Stream.of(values())
                .filter(feature -> feature.featureName.equals(name))
                .findAny()
                .orElse(null);
    }

    public String featureName() {
        return featureName;
    }

    public int lowest() {
        return lowest;
    }

    public int highest() {
        return highest;
    }

    public int levelIn(MetadataImage image) {
        return image.features().getOrDefault(featureName, 0);
    }

    /** The level that Kafka formats a cluster with, in the release that has that {@code metadata.version}. */
    int defaultAt(int metadataVersion) {
        return switch (this) {
            case METADATA -> Math.min(metadataVersion, highest);
            case SHARE -> metadataVersion >= 31 ? 2 : metadataVersion >= 28 ? 1 : 0;
            case STREAMS -> metadataVersion >= 29 ? 1 : 0;
            case TRANSACTION, GROUP, ELIGIBLE_LEADERS, KRAFT -> founding;
        };
    }

    /** An unlisted feature can only be off. */
    FeatureRange rangeIn(Collection<FeatureRange> ranges) {
        return ranges.stream()
                .filter(range -> range.getName().equals(featureName))
                .findAny()
                .orElse(FeatureRange.getDefaultInstance());
    }
}
