package io.quorate.controller;

import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.FeatureRange;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RegisterBroker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a cluster to one kind of broker, Kafka's or others. Neither can read the other's data, and a broker that holds none
 * would pass for an in-sync replica. The kind lasts for as long as the cluster has a broker or a topic.
 */
public final class BrokerKinds {
    /** On while the brokers are Kafka's. */
    private static final String KAFKA = "quorate.kafka";

    private BrokerKinds() {}

    /** Why a broker of that kind cannot join, or null. */
    public static @Nullable String objection(MetadataImage image, boolean isKafka) {
        if (isKafka == isOfKafka(image) || (image.brokers().isEmpty() && image.topicCount() == 0)) {
            return null;
        }
        return (isKafka ? "This cluster's brokers are not Kafka's" : "This cluster's brokers are Kafka's")
                + ", and a cluster has one kind. Use another quorum, or first delete every topic and unregister every broker.";
    }

    public static boolean isOfKafka(MetadataImage image) {
        return image.features().containsKey(KAFKA);
    }

    /** Adds what must come before the registration, which is nothing unless this broker is the first of its kind. */
    static void admit(MetadataImage tip, RegisterBroker request, Records records) {
        boolean isKafka = request.getListenersCount() > 0;
        String objection = objection(tip, isKafka);
        if (objection != null) {
            throw new Refusal(Reason.INVALID_REGISTRATION, objection);
        }
        if (isKafka && (request.getLogDirectoriesCount() == 0 || request.getFeaturesCount() == 0)) {
            throw new Refusal(
                    Reason.INVALID_REGISTRATION,
                    "A Kafka broker must list its log directories and its features. Give both.");
        }
        if (isKafka != isOfKafka(tip)) {
            records.add(Features.recordFor(KAFKA, isKafka ? 1 : 0));
            if (isKafka) {
                raiseToDefaults(tip, request.getFeaturesList(), records);
            }
        }
    }

    private static void raiseToDefaults(MetadataImage tip, List<FeatureRange> supported, Records records) {
        int metadataVersion = KafkaFeature.METADATA.rangeIn(supported).getMaxLevel();
        tip.acls().ids().keySet().forEach(acl -> AclChanges.requireEnforceable(acl, metadataVersion));
        for (KafkaFeature feature : KafkaFeature.values()) {
            int level = Math.min(
                    feature.defaultAt(metadataVersion),
                    feature.rangeIn(supported).getMaxLevel());
            if (level > feature.levelIn(tip)) {
                records.add(Features.recordFor(feature.featureName(), level));
            }
        }
    }
}
