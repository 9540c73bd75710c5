package io.quorate.kafka.node;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.ImmutableBiMap;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.ConfigResource.Type;
import org.apache.kafka.common.errors.InvalidRequestException;

/** What has configs, in Kafka's terms and in ours. To Kafka, the cluster is the broker with an empty name. */
public final class Resources {
    private static final ImmutableBiMap<Type, Byte> KAFKA_TYPES = ImmutableBiMap.of(
            Type.TOPIC, (byte) 2, Type.BROKER, (byte) 4, Type.CLIENT_METRICS, (byte) 16, Type.GROUP, (byte) 32);

    private Resources() {}

    public static byte typeOf(ConfigResource resource) {
        return verifyNotNull(KAFKA_TYPES.get(resource.getType() == Type.CLUSTER ? Type.BROKER : resource.getType()));
    }

    /** Throws {@link InvalidRequestException} for a type that has no configs here. */
    public static ConfigResource of(byte kafkaType, String name) {
        Type type = KAFKA_TYPES.inverse().get(kafkaType);
        if (type == null) {
            throw new InvalidRequestException(
                    "A Quorate controller has no configs of resource type " + kafkaType + ".");
        }
        return type == Type.BROKER && name.isEmpty()
                ? ConfigResources.CLUSTER
                : ConfigResource.newBuilder().setType(type).setName(name).build();
    }
}
