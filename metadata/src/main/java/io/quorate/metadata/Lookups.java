package io.quorate.metadata;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.primitives.Ints;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Reason;
import java.util.Map;

/** Finds what a request names, or throws the {@link Refusal} that reads and writes alike give for it. */
public final class Lookups {
    private Lookups() {}

    public static Topic topic(MetadataImage image, String name) {
        Topic topic = image.topic(name);
        if (topic == null) {
            throw new Refusal(
                    Reason.UNKNOWN_TOPIC_OR_PARTITION,
                    "There is no topic " + quote(name) + ". Check the name, or create the topic.");
        }
        return topic;
    }

    public static Partition partition(Topic topic, int index) {
        if (index < 0 || index >= topic.partitionCount()) {
            throw new Refusal(
                    Reason.UNKNOWN_TOPIC_OR_PARTITION,
                    "Topic " + quote(topic.name()) + " has no partition " + index + ". Use 0 to "
                            + (topic.partitionCount() - 1) + ".");
        }
        return topic.partition(index);
    }

    public static Broker broker(MetadataImage image, int id) {
        Broker broker = image.broker(id);
        if (broker == null) {
            throw new Refusal(
                    Reason.BROKER_ID_NOT_REGISTERED,
                    "Broker " + id + " is not registered. Check the id, or start the broker first.");
        }
        return broker;
    }

    /** Those set on the resource itself. */
    public static Map<String, String> configs(MetadataImage image, ConfigResource resource) {
        return switch (resource.getType()) {
            case TOPIC -> topic(image, resource.getName()).configs();
            case BROKER -> image.brokerConfigs(brokerId(image, resource.getName()));
            case CLUSTER -> clusterConfigs(image, resource.getName());
            case GROUP, CLIENT_METRICS -> image.standing().configs(resource);
            case TYPE_UNSPECIFIED, UNRECOGNIZED ->
                throw new Refusal(
                        Reason.INVALID_REQUEST,
                        "The config resource has no known type. Name a topic, a broker or the cluster.");
        };
    }

    private static Map<String, String> clusterConfigs(MetadataImage image, String name) {
        if (!name.isEmpty()) {
            throw new Refusal(
                    Reason.INVALID_REQUEST,
                    "The cluster resource has no name, but " + quote(name) + " was given. Leave the name empty.");
        }
        return image.clusterConfigs();
    }

    private static int brokerId(MetadataImage image, String name) {
        Integer id = Ints.tryParse(name);
        // One spelling for each broker, so that records and deltas can compare resources as they are.
        if (id == null || id < 0 || !id.toString().equals(name)) {
            throw new Refusal(
                    Reason.INVALID_REQUEST, quote(name) + " is not a broker id. Give a plain number, such as 1.");
        }
        return broker(image, id).id();
    }
}
