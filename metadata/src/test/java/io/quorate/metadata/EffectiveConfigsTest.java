package io.quorate.metadata;

import static io.quorate.metadata.ConfigResources.CLUSTER;
import static io.quorate.metadata.TestLog.config;
import static io.quorate.metadata.TestLog.record;
import static io.quorate.metadata.TestLog.registration;
import static io.quorate.metadata.TestLog.topic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.ConfigResource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EffectiveConfigsTest {
    private static final ConfigResource TOPIC = ConfigResources.topic("t");
    private static final ConfigResource BROKER = ConfigResources.broker(1);

    private final TestLog log = new TestLog();

    @BeforeEach
    void createResources() {
        log.append(record(registration(1, 0)), topic("t", 1));
    }

    @Test
    void eachLevelOverridesTheOneBelow() {
        assertRetention("604800000", "604800000");
        log.append(config(CLUSTER, "retention.ms", "1"));
        assertRetention("1", "1");
        log.append(config(CLUSTER, "log.retention.ms", "2"));
        assertRetention("2", "2");
        log.append(config(BROKER, "retention.ms", "3"));
        assertRetention("2", "3");
        log.append(config(TOPIC, "retention.ms", "4"));
        assertRetention("4", "4");
    }

    @Test
    void twoViewsAreEqualJustWhenTheirEntriesAre() {
        var random = new Random(1);
        List<String> keys = List.of("retention.ms", "log.retention.ms", "app.a", "num.partitions");
        Map<String, String> before = Map.of();
        for (int i = 0; i < 300; i++) {
            ConfigResource resource = List.of(CLUSTER, BROKER, TOPIC).get(random.nextInt(3));
            log.append(config(
                    resource,
                    keys.get(random.nextInt(keys.size())),
                    Arrays.asList("1", "604800000", null).get(random.nextInt(3))));
            Map<String, String> after = EffectiveConfigs.of(log.image, log.image.topic("t"), 1);
            assertThat(after.equals(before)).isEqualTo(Map.copyOf(after).equals(Map.copyOf(before)));
            before = after;
        }
    }

    @Test
    void aTopicInheritsOnlyTopicKeysAndTheHostProgramsOwn() {
        log.append(
                config(CLUSTER, "a", "x"),
                config(CLUSTER, "app.a", "1"),
                config(CLUSTER, "app.b", "1"),
                config(CLUSTER, "num.partitions", "3"),
                config(TOPIC, "app.b", "2"));

        Map<String, String> configs = EffectiveConfigs.of(log.image, TOPIC);

        assertThat(configs)
                .contains(entry("app.a", "1"), entry("app.b", "2"))
                .doesNotContainKeys("a", "num.partitions", "internal.segment.bytes");
        assertThat(List.copyOf(configs.keySet()))
                .isSorted()
                .doesNotHaveDuplicates()
                .hasSize(2 + TopicKeys.names().size() - 1);
    }

    @Test
    void aBrokerInheritsEveryKeyOfTheCluster() {
        log.append(config(CLUSTER, "a", "1"), config(CLUSTER, "ssl.key.password", "1"), config(BROKER, "a", "2"));

        assertThat(EffectiveConfigs.of(log.image, BROKER))
                .containsExactly(entry("a", "2"), entry("ssl.key.password", "1"));
        assertThat(EffectiveConfigs.of(log.image, CLUSTER)).isEqualTo(log.image.clusterConfigs());
    }

    @Test
    void everyBuiltInDefaultIsValid() {
        assertThat(EffectiveConfigs.of(log.image, TOPIC))
                .allSatisfy(
                        (key, value) -> assertThat(TopicKeys.named(key).rule().accepts(value))
                                .as(key)
                                .isTrue());
    }

    private void assertRetention(String anywhere, String onBroker) {
        assertThat(EffectiveConfigs.of(log.image, TOPIC)).containsEntry("retention.ms", anywhere);
        assertThat(EffectiveConfigs.of(log.image, log.image.topic("t"), 1)).containsEntry("retention.ms", onBroker);
    }
}
