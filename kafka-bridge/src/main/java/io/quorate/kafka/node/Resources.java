package io.quorate.kafka.node;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.ImmutableBiMap;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.ConfigResource;
import org.apache.kafka.common.errors.InvalidRequestException;

/** What has configs, in Kafka's terms and in ours. To Kafka, the cluster is the broker with an empty name. */
public final class Resources {
    private static final ImmutableBiMap<ConfigResource.Type, Byte> KAFKA_TYPES = ImmutableBiMap.of(
            ConfigResource.Type.TOPIC,
            (byte) 2,
            ConfigResource.Type.BROKER,
            (byte) 4,
            ConfigResource.Type.CLIENT_METRICS,
            (byte) 16,
            ConfigResource.Type.GROUP,
            (byte) 32);

    private Resources() {}

    public static byte typeOf(ConfigResource resource) {
        return verifyNotNull(KAFKA_TYPES.get(
                resource.getType() == ConfigResource.Type.CLUSTER ? ConfigResource.Type.BROKER : resource.getType()));
    }

    /** Throws {@link InvalidRequestException} for a type that has no configs here. */
    public static ConfigResource of(byte kafkaType, String name) {
        ConfigResource.Type type = KAFKA_TYPES.inverse().get(kafkaType);
        if (type == null) {
            throw new InvalidRequestException(
                    "A Quorate controller has no configs of resource type " + kafkaType + ".");
        }
        return type == ConfigResource.Type.BROKER && name.isEmpty()
                ? ConfigResources.CLUSTER
                : ConfigResource.newBuilder().setType(type).setName(name).build();
    }
}
