package io.quorate.controller;

import com.google.common.collect.ImmutableMap;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.FeatureLevelRecord;
import io.quorate.proto.log.MetadataRecord;

/** The feature levels that a cluster is founded with. */
final class Features {
    /**
     * Kafka 4.4's defaults, then our own. Kafka's brokers need {@code metadata.version} first. Eligible leader replicas
     * stay off, since this controller does not keep them.
     */
    private static final ImmutableMap<String, Integer> FOUNDING_LEVELS = ImmutableMap.of(
            "metadata.version", 33,
            "transaction.version", 2,
            "group.version", 1,
            "share.version", 2,
            "streams.version", 1,
            "quorate.version", 1);

    private Features() {}

    static Decision.Append founding() {
        Records records = new Records();
        FOUNDING_LEVELS.forEach((name, level) -> records.add(MetadataRecord.newBuilder()
                .setFeatureLevel(FeatureLevelRecord.newBuilder().setName(name).setLevel(level))));
        return records.append(Cause.CLUSTER_FOUNDED);
    }
}
