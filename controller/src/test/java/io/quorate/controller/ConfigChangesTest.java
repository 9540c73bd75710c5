package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static io.quorate.metadata.ConfigResources.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.collect.Iterables;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.Lookups;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Reason;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigChangesTest {
    private static final ConfigResource TOPIC = ConfigResources.topic("t");
    private static final ConfigResource BROKER = ConfigResources.broker(1);

    private final Cluster cluster = new Cluster().start(1);

    @BeforeEach
    void createTopic() {
        cluster.create("t", 1, 1);
    }

    static List<ConfigResource> resources() {
        return List.of(TOPIC, BROKER, CLUSTER);
    }

    @ParameterizedTest
    @MethodSource("resources")
    void onlyRealChangesAreLogged(ConfigResource resource) {
        cluster.configure(resource, "app.a=1", "app.b=2", "app.empty=");
        assertThat(cluster.configure(resource, "app.a=1", "app.absent")).isInstanceOf(Decision.Unchanged.class);

        cluster.configure(resource, "app.a=1", "app.b");

        assertThat(Iterables.getLast(cluster.log).getRecordsCount()).isEqualTo(1);
        assertThat(Lookups.configs(cluster.tip, resource))
                .contains(entry("app.a", "1"), entry("app.empty", ""))
                .doesNotContainKey("app.b");
    }

    @ParameterizedTest
    @MethodSource("resources")
    void oneMalformedEditFailsThemAll(ConfigResource resource) {
        for (String edit :
                List.of("=1", "app.a b=1", "app.\t=1", "app." + "k".repeat(252), "app.b=" + "v".repeat(32_768))) {
            assertRefused(cluster.configure(resource, "app.a=1", edit), Reason.INVALID_CONFIG);
        }
        assertRefused(cluster.configure(resource, "app.a=1", "app.a"), Reason.INVALID_REQUEST);
    }

    @Test
    void theResourceMustExist() {
        assertRefused(cluster.configure(ConfigResources.topic("u"), "app.a=1"), Reason.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(cluster.configure(ConfigResources.broker(2), "app.a=1"), Reason.BROKER_ID_NOT_REGISTERED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cleanup.policy                        | compact, delete     | compact,
            cleanup.policy                        | ''                  | Delete
            compression.type                      | zstd                | brotli
            compression.gzip.level                | -1                  | 0
            compression.lz4.level                 | 17                  | 18
            compression.zstd.level                | -131072             | 23
            min.insync.replicas                   | 1                   | 0
            segment.bytes                         | 1048576             | 1048575
            segment.index.bytes                   | 4                   | 3
            max.message.bytes                     | 2147483647          | 2147483648
            max.decompressed.message.bytes        | 2147483639          | 2147483640
            retention.ms                          | ' -1 '              | -2
            retention.bytes                       | -7                  | 1GB
            segment.ms                            | 9223372036854775807 | 9223372036854775808
            flush.ms                              | 0                   | ''
            min.cleanable.dirty.ratio             | 0.25                | NaN
            min.cleanable.dirty.ratio             | 1                   | 1.01
            message.timestamp.type                | LogAppendTime       | logappendtime
            leader.replication.throttled.replicas | 0:1, 1:2            | 0:1,*
            leader.replication.throttled.replicas | *                   | 0
            preallocate                           | TRUE                | yes
            local.retention.ms                    | -2                  | -3
            """)
    void aTopicsValuesAreCheckedAsKafkaChecksThem(String key, String good, String bad) {
        assertThat(cluster.configure(TOPIC, key + "=" + good)).isInstanceOf(Decision.Append.class);
        assertThat(assertRefused(cluster.configure(TOPIC, key + "=" + bad), Reason.INVALID_CONFIG))
                .contains(key);
    }

    @Test
    void anUnknownTopicKeySuggestsTheNearest() {
        assertThat(assertRefused(cluster.configure(TOPIC, "retension.ms=1"), Reason.INVALID_CONFIG))
                .contains("The nearest is retention.ms");
        assertThat(Text.nearest("log.b", List.of("log.a", "log.b"))).isEqualTo("log.b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "num.partitions=10001",
                "default.replication.factor=0",
                "delete.topic.enable=no",
                "min.insync.replicas=x",
                "log.retention.ms=-2",
                "retention.ms=-2",
                "leader.imbalance.check.interval.seconds=0"
            })
    void brokersAndTheClusterTakeAnyKeyButCheckTheKnownOnes(String badEdit) {
        for (ConfigResource resource : List.of(BROKER, CLUSTER)) {
            assertThat(cluster.configure(resource, "log.cleaner.threads=many")).isInstanceOf(Decision.Append.class);
            assertRefused(cluster.configure(resource, badEdit), Reason.INVALID_CONFIG);
        }
    }

    @Test
    void rulesThatSpanKeysApplyToTheResult() {
        resultOf(cluster.configure(TOPIC, "min.compaction.lag.ms=10"));

        assertRefused(cluster.configure(TOPIC, "max.compaction.lag.ms=9"), Reason.INVALID_CONFIG);
        resultOf(cluster.configure(TOPIC, "max.compaction.lag.ms=9", "min.compaction.lag.ms"));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            cleanup.policy=compact,        cleanup.policy=delete
            local.retention.ms=604800001,  local.retention.ms=604800000
            local.retention.ms=-1,         local.retention.ms=-2
            retention.bytes=99,            retention.bytes=100
            remote.copy.lag.bytes=101,     remote.copy.lag.bytes=100
            remote.log.copy.disable=true,  remote.log.copy.disable=false
            remote.storage.enable=false,   remote.log.delete.on.disable=true
            """)
    void remoteStorageConstrainsOtherKeys(String bad, String good) {
        resultOf(cluster.configure(CLUSTER, "remote.log.storage.system.enable=true"));
        resultOf(cluster.configure(TOPIC, "remote.storage.enable=true", "local.retention.bytes=100"));

        assertRefused(cluster.configure(TOPIC, bad), Reason.INVALID_CONFIG);
        resultOf(cluster.configure(TOPIC, good));
    }

    @Test
    void remoteStorageNeedsTieredStorageToBeginAndConsentToEnd() {
        assertRefused(cluster.configure(TOPIC, "remote.storage.enable=true"), Reason.INVALID_CONFIG);
        cluster.configure(CLUSTER, "remote.log.storage.system.enable=true");
        resultOf(cluster.configure(TOPIC, "remote.storage.enable=true"));

        assertRefused(cluster.configure(TOPIC, "remote.storage.enable"), Reason.INVALID_CONFIG);
        resultOf(cluster.configure(TOPIC, "remote.storage.enable", "remote.log.delete.on.disable=true"));
    }

    @Test
    void aFullResourceCanStillSwapOneKeyForAnother() {
        resultOf(cluster.configure(TOPIC, edits(Limits.MAX_CONFIGS_PER_TOPIC_OR_BROKER, "v")));

        assertRefused(cluster.configure(TOPIC, "app.more=v"), Reason.POLICY_VIOLATION);
        resultOf(cluster.configure(TOPIC, "app.more=v", "app.0"));
    }

    @Test
    void o1AWriteTooLargeToLogIsRefused() {
        String longest = "v".repeat(Limits.MAX_CONFIG_VALUE_BYTES);

        assertRefused(
                cluster.configure(CLUSTER, edits(Limits.MAX_CONFIG_EDITS_PER_WRITE + 1, "v")), Reason.POLICY_VIOLATION);
        assertRefused(cluster.configure(CLUSTER, edits(96, longest)), Reason.POLICY_VIOLATION);
        resultOf(cluster.configure(CLUSTER, edits(80, longest)));
    }

    @Test
    void aBrokersOwnKeyIsLoggedEvenIfItIsUnchanged() {
        cluster.configure(BROKER, "ssl.keystore.location=/keys");

        assertThat(cluster.configure(BROKER, "ssl.keystore.location=/keys")).isInstanceOf(Decision.Append.class);
    }

    @Test
    void aListIsEditedAsItHoldsNow() {
        editList(CLUSTER, ConfigEdit.Operation.APPEND, "log.cleanup.policy=compact, delete");
        assertThat(cluster.tip.clusterConfigs()).containsEntry("log.cleanup.policy", "delete,compact");

        editList(TOPIC, ConfigEdit.Operation.SUBTRACT, "cleanup.policy=delete");
        editList(TOPIC, ConfigEdit.Operation.APPEND, "app.tags=a");
        assertThat(cluster.tip.topic("t").configs())
                .containsExactly(entry("app.tags", "a"), entry("cleanup.policy", "compact"));
    }

    @Test
    void aListEditMustGiveAValidList() {
        cluster.configure(TOPIC, "app.long=" + "v".repeat(Limits.MAX_CONFIG_VALUE_BYTES));

        for (String edit : List.of("retention.ms=1", "cleanup.policy=keep", "cleanup.policy", "app.long=w")) {
            assertRefused(editList(TOPIC, ConfigEdit.Operation.APPEND, edit), Reason.INVALID_CONFIG);
        }
        assertRefused(
                editList(TOPIC, ConfigEdit.Operation.APPEND, edits(Limits.MAX_LIST_EDITS_PER_WRITE + 1, "v")),
                Reason.POLICY_VIOLATION);
        assertRefused(
                cluster.configure(Cluster.edits(TOPIC)
                        .addEdits(ConfigEdit.newBuilder().setKey("app.a").setOperationValue(9))),
                Reason.INVALID_REQUEST);
    }

    @Test
    void keysThatAreNotNamedCanBeUnsetWithinTheLimit() {
        cluster.configure(TOPIC, "app.a=1", "app.b=2");
        cluster.configure(Cluster.edits(TOPIC, "app.b=2", "app.c=3").setUnsetOthers(true));
        assertThat(cluster.tip.topic("t").configs()).containsExactly(entry("app.b", "2"), entry("app.c", "3"));

        cluster.configure(CLUSTER, edits(Limits.MAX_CONFIG_EDITS_PER_WRITE, "v"));
        assertRefused(
                cluster.configure(
                        Cluster.edits(CLUSTER, "min.insync.replicas=1").setUnsetOthers(true)),
                Reason.POLICY_VIOLATION);
    }

    @Test
    void noRefusalShowsASecretAndItsPlaceholderIsNoValue() {
        List<Decision> refused = List.of(
                cluster.configure(BROKER, "ssl.key.password=" + "s3cret".repeat(6_000)),
                cluster.configure(BROKER, "ssl.key.password=[hidden]"),
                cluster.configure(TOPIC, "ssl.key.password=s3cret"),
                editList(BROKER, ConfigEdit.Operation.SUBTRACT, "ssl.key.password=s3cret"),
                cluster.configure(
                        Cluster.edits(BROKER).addEdits(ConfigEdit.newBuilder().setKey("ssl.key.password=s3cret"))));

        assertThat(refused)
                .map(decision -> assertRefused(decision, Reason.INVALID_CONFIG))
                .noneMatch(message -> message.contains("s3cret"));
    }

    @Test
    void keysThatBoundEachOtherMayBeEqual() {
        resultOf(cluster.configure(TOPIC, "min.compaction.lag.ms=9", "max.compaction.lag.ms=9"));

        cluster.configure(CLUSTER, "remote.log.storage.system.enable=true");
        resultOf(cluster.configure(TOPIC, "remote.storage.enable=true", "remote.log.copy.disable=true"));
    }

    @Test
    void aRetentionOfZeroIsNotForever() {
        cluster.configure(CLUSTER, "remote.log.storage.system.enable=true");

        resultOf(cluster.configure(TOPIC, "remote.storage.enable=true", "local.retention.ms=0"));
        assertRefused(cluster.configure(TOPIC, "retention.ms=0", "local.retention.ms=1"), Reason.INVALID_CONFIG);
    }

    private Decision editList(ConfigResource resource, ConfigEdit.Operation operation, String... edits) {
        AlterConfigs.Builder request = Cluster.edits(resource, edits);
        request.getEditsBuilderList().forEach(edit -> edit.setOperation(operation));
        return cluster.configure(request);
    }

    private static String[] edits(int count, String value) {
        return IntStream.range(0, count).mapToObj(i -> "app." + i + "=" + value).toArray(String[]::new);
    }
}
