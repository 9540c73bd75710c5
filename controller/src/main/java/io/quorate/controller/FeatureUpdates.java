package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.collect.ImmutableList;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.FeatureRange;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.UpdateFeatures;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import java.util.HashSet;
import java.util.Set;

/** Changes the levels of Kafka's features, all or none. */
final class FeatureUpdates {
    /** The levels of {@code metadata.version} that brought new records or fields. */
    private static final ImmutableList<Integer> NEW_FORMATS = ImmutableList.of(30, 32, 33);

    private FeatureUpdates() {}

    static Decision decide(MetadataImage tip, UpdateFeatures request) {
        if (request.getUpdatesCount() == 0) {
            throw new Refusal(Reason.INVALID_REQUEST, "The write names no feature. Give at least one.");
        }
        Records records = new Records();
        Set<String> named = new HashSet<>();
        for (UpdateFeatures.Update update : request.getUpdatesList()) {
            if (!named.add(update.getName())) {
                throw new Refusal(
                        Reason.INVALID_REQUEST,
                        "Feature " + quote(update.getName()) + " is named twice. Name it once.");
            }
            KafkaFeature feature = KafkaFeature.named(update.getName());
            if (feature == null) {
                throw invalid(quote(update.getName()) + " is not a feature. Describe the features to see their names.");
            }
            if (update.getLevel() != feature.levelIn(tip)) {
                requirePossible(feature, feature.levelIn(tip), update);
                requireSupport(tip, feature, update.getLevel());
                records.add(Features.recordFor(update.getName(), update.getLevel()));
            }
        }
        return records.decision(Cause.FEATURES_UPDATED, WriteResult.getDefaultInstance());
    }

    private static void requirePossible(KafkaFeature feature, int present, UpdateFeatures.Update update) {
        int level = update.getLevel();
        String name = feature.featureName();
        if (feature == KafkaFeature.KRAFT) {
            throw invalid("The quorum sets " + name + " by itself. Leave it out.");
        }
        if (level < feature.lowest() || level > feature.highest()) {
            throw invalid("The controllers do not support %s at level %d. Use %d to %d."
                    .formatted(name, level, feature.lowest(), feature.highest()));
        }
        if (update.getDowngrade() != (level < present)) {
            throw invalid("%s is at level %d. Ask for %s to reach %d."
                    .formatted(name, present, level < present ? "a downgrade" : "an upgrade", level));
        }
        if (feature == KafkaFeature.METADATA
                && NEW_FORMATS.stream().anyMatch(format -> level < format && format <= present)) {
            throw invalid("Brokers may hold metadata that level %d of %s cannot express. Stay at %d."
                    .formatted(level, name, present));
        }
    }

    /** A fenced broker counts too, as it may return. */
    private static void requireSupport(MetadataImage tip, KafkaFeature feature, int level) {
        for (Broker broker : tip.brokers()) {
            FeatureRange range = feature.rangeIn(broker.registration().getFeaturesList());
            if (broker.isKafka() && (level < range.getMinLevel() || level > range.getMaxLevel())) {
                throw invalid("Broker %d supports %s from %d to %d, and not at %d. Upgrade or unregister it first."
                        .formatted(
                                broker.id(), feature.featureName(), range.getMinLevel(), range.getMaxLevel(), level));
            }
        }
    }

    private static Refusal invalid(String message) {
        return new Refusal(Reason.INVALID_UPDATE_VERSION, message);
    }
}
