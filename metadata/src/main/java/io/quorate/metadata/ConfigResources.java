package io.quorate.metadata;

import io.quorate.proto.api.ConfigResource;

/** Names the things that have configs. */
public final class ConfigResources {
    public static final ConfigResource CLUSTER = of(ConfigResource.Type.CLUSTER, "");

    private ConfigResources() {}

    public static ConfigResource topic(String name) {
        return of(ConfigResource.Type.TOPIC, name);
    }

    public static ConfigResource broker(int id) {
        return of(ConfigResource.Type.BROKER, Integer.toString(id));
    }

    private static ConfigResource of(ConfigResource.Type type, String name) {
        return ConfigResource.newBuilder().setType(type).setName(name).build();
    }
}
