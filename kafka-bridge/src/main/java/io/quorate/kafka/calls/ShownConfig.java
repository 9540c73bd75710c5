package io.quorate.kafka.calls;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Lists;
import io.quorate.metadata.EffectiveConfigs;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.StandingRecords;
import io.quorate.metadata.Topic;
import io.quorate.metadata.keys.Secrets;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.EffectiveConfig;
import io.quorate.proto.api.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.jspecify.annotations.Nullable;

/**
 * A config as Kafka describes it.
 *
 * @param value null for a secret
 */
record ShownConfig(String key, @Nullable String value, byte source) {
    static Read.Builder read(ConfigResource resource) {
        return Read.newBuilder()
                .setDescribeConfigs(
                        DescribeConfigs.newBuilder().setResource(resource).setEffective(true));
    }

    /** Those of a new topic that Kafka knows. */
    static List<ShownConfig> of(MetadataImage image, Topic topic) {
        Map<String, String> effective = EffectiveConfigs.of(image, topic);
        List<ShownConfig> configs = new ArrayList<>();
        for (String key : TopicKeys.names()) {
            String value = effective.get(key);
            if (value != null) {
                ConfigSource inherited =
                        value.equals(verifyNotNull(TopicKeys.named(key)).builtIn())
                                ? ConfigSource.DEFAULT_CONFIG
                                : ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG;
                configs.add(
                        shown(key, value, topic.configs().containsKey(key) ? ConfigSource.TOPIC_CONFIG : inherited));
            }
        }
        return configs;
    }

    static List<ShownConfig> in(Configs configs, ConfigResource resource) {
        if (!StandingRecords.holdConfigsOf(resource)) {
            return Lists.transform(
                    configs.getEffectiveList(), config -> shown(config.getKey(), config.getValue(), sourceOf(config)));
        }
        ConfigSource source = resource.getType() == ConfigResource.Type.GROUP
                ? ConfigSource.GROUP_CONFIG
                : ConfigSource.CLIENT_METRICS_CONFIG;
        return configs.getConfigsMap().entrySet().stream()
                .map(config -> shown(config.getKey(), config.getValue(), source))
                .toList();
    }

    private static ShownConfig shown(String key, String value, ConfigSource source) {
        return new ShownConfig(key, Secrets.isSecret(key) ? null : value, source.id());
    }

    private static ConfigSource sourceOf(EffectiveConfig config) {
        return switch (config.getSource()) {
            case TOPIC -> ConfigSource.TOPIC_CONFIG;
            case BROKER -> ConfigSource.DYNAMIC_BROKER_CONFIG;
            case CLUSTER -> ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG;
            default -> ConfigSource.DEFAULT_CONFIG;
        };
    }
}
