package io.quorate.metadata;

import static io.quorate.metadata.TestLog.addAcl;
import static io.quorate.metadata.TestLog.brokerIds;
import static io.quorate.metadata.TestLog.change;
import static io.quorate.metadata.TestLog.config;
import static io.quorate.metadata.TestLog.id;
import static io.quorate.metadata.TestLog.record;
import static io.quorate.metadata.TestLog.registration;
import static io.quorate.metadata.TestLog.topic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.DescribeCluster;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.EffectiveConfig;
import io.quorate.proto.api.ListBrokers;
import io.quorate.proto.api.ListPartitions;
import io.quorate.proto.api.ListTopics;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.PartitionList;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.TopicList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueriesTest {
    private static final MetadataImage LARGE = TestLog.large();
    private static final int SERVED_BY = 7;

    private final TestLog log = new TestLog();

    @Test
    void topicsAreListedByName() {
        log.create("b", 1, 3);
        log.create("a", 2, 1);

        TopicList list = whole(log.image, Read.newBuilder().setListTopics(ListTopics.getDefaultInstance()))
                .getTopicList();

        assertThat(list.getOffset()).isEqualTo(log.image.offset());
        assertThat(list.getTopicsList()).extracting(TopicList.Item::getName).containsExactly("a", "b");
        assertThat(list.getTopics(1))
                .extracting(TopicList.Item::getId, TopicList.Item::getPartitions, TopicList.Item::getReplicationFactor)
                .containsExactly(Uuids.toText(id(1)), 3, 2);
    }

    @Test
    void aTopicNamedTwiceIsDescribedOnce() {
        log.create("t", 1, 2);
        log.append(record(change(1, 1).setLeader(2).setIsr(brokerIds(2))));

        TopicDescriptions described =
                whole(log.image, describe(List.of("t", "t"))).getTopicDescriptions();

        assertThat(described.getServedBy()).isEqualTo(SERVED_BY);
        assertThat(described.getTopicsList())
                .singleElement()
                .extracting(topic -> topic.getPartitions(1))
                .isEqualTo(PartitionInfo.newBuilder()
                        .setIndex(1)
                        .setLeader(2)
                        .setLeaderEpoch(1)
                        .addReplicas(1)
                        .addReplicas(2)
                        .addIsr(2)
                        .build());
    }

    @Test
    void aBrokerWhoseShutdownIsCompleteShowsAsFenced() {
        log.append(
                record(registration(1, 0).setFenced(false)),
                record(registration(2, 0).setFenced(false).setShuttingDown(true)),
                record(registration(3, 0).setShuttingDown(true)));

        assertThat(whole(log.image, Read.newBuilder().setListBrokers(ListBrokers.getDefaultInstance()))
                        .getBrokerList()
                        .getBrokersList())
                .extracting(BrokerInfo::getState)
                .containsExactly(BrokerInfo.State.ACTIVE, BrokerInfo.State.SHUTTING_DOWN, BrokerInfo.State.FENCED);
    }

    @Test
    void partitionsAreListedIfTheyMeetAnyCondition() {
        log.create("t", 1, 4);
        log.create("u", 2, 1);
        log.append(
                record(change(1, 1).setLeader(-1).setIsr(brokerIds()).setEligible(brokerIds(1))),
                record(change(1, 2).setIsr(brokerIds(1)).setRecovering(true)),
                record(change(1, 3)
                        .setReplicas(brokerIds(1, 3, 2))
                        .setAdding(brokerIds(3))
                        .setRemoving(brokerIds(2))));

        assertThat(partitions(ListPartitions.newBuilder())).hasSize(5);
        assertThat(partitions(ListPartitions.newBuilder().setTopic("u"))).hasSize(1);
        assertThat(partitions(ListPartitions.newBuilder().setUnderReplicated(true)))
                .extracting(PartitionInfo::getIndex, PartitionInfo::getRecovering)
                .containsExactly(tuple(1, false), tuple(2, true));
        assertThat(partitions(ListPartitions.newBuilder().setOffline(true).setMoving(true)))
                .extracting(
                        PartitionInfo::getEligibleList, PartitionInfo::getAddingList, PartitionInfo::getRemovingList)
                .containsExactly(tuple(List.of(1), List.of(), List.of()), tuple(List.of(), List.of(3), List.of(2)));
    }

    @Test
    void configsAreDescribedWithTheirSourcesAndWithoutSecrets() {
        log.append(
                record(registration(1, 0)),
                topic("t", 1),
                config(ConfigResources.topic("t"), "app.password", "open"),
                config(ConfigResources.CLUSTER, "log.cleanup.policy", "compact"),
                config(ConfigResources.broker(1), "sasl.jaas.config", "s3cret"));

        assertThat(effective(ConfigResources.topic("t")).getEffectiveList())
                .extracting(EffectiveConfig::getKey, EffectiveConfig::getValue, EffectiveConfig::getSource)
                .startsWith(
                        tuple("app.password", "open", EffectiveConfig.Source.TOPIC),
                        tuple("cleanup.policy", "compact", EffectiveConfig.Source.CLUSTER),
                        tuple("compression.gzip.level", "-1", EffectiveConfig.Source.DEFAULT));
        Configs ofBroker = effective(ConfigResources.broker(1));
        assertThat(ofBroker.getConfigsMap()).containsExactly(entry("sasl.jaas.config", "[hidden]"));
        assertThat(ofBroker.getEffectiveList())
                .extracting(EffectiveConfig::getValue)
                .containsExactly("compact", "[hidden]");
    }

    @Test
    void aclsAreListedInOrderAndByFilter() {
        log.append(
                addAcl(1, "ALLOW User:a * READ TOPIC LITERAL orders"),
                addAcl(2, "DENY User:b * READ TOPIC PREFIXED ord"),
                addAcl(3, "ALLOW User:b ::1 WRITE TOPIC LITERAL *"),
                addAcl(4, "ALLOW User:a * READ GROUP LITERAL g"));

        assertThat(aclNames(Acl.newBuilder(), false)).containsExactly("*", "ord", "orders", "g");
        assertThat(aclNames(Acl.newBuilder().setName("orders"), false)).containsExactly("orders");
        assertThat(aclNames(Acl.newBuilder().setName("orders"), true)).containsExactly("*", "ord", "orders");
        assertThat(aclNames(Acl.newBuilder().setPattern(Acl.Pattern.PREFIXED), false))
                .containsExactly("ord");
        assertThat(aclNames(Acl.newBuilder().setResourceType(Acl.ResourceType.GROUP), true))
                .containsExactly("g");
        assertThat(aclNames(Acl.newBuilder().setPrincipal("User:b").setHost("*"), false))
                .containsExactly("ord");
        assertThat(aclNames(
                        Acl.newBuilder().setOperation(Acl.Operation.READ).setPermission(Acl.Permission.ALLOW), false))
                .containsExactly("orders", "g");
    }

    @Test
    void anEmptyClusterStillAnswers() {
        assertThat(whole(MetadataImage.EMPTY, cluster()).getClusterMetadata())
                .isEqualTo(ClusterMetadata.newBuilder().setOffset(-1).build());
    }

    @Test
    void aLargeAnswerComesInPartsThatJoinUp() {
        ClusterMetadata metadata = whole(LARGE, cluster()).getClusterMetadata();

        assertThat(metadata.getBrokersCount()).isEqualTo(LARGE.brokers().size());
        assertThat(metadata.getTopicsList()).extracting(TopicInfo::getName).containsExactly("narrow", "wide");
        TopicInfo wide = metadata.getTopics(1);
        assertThat(wide.getConfigsMap()).isEqualTo(LARGE.topic("wide").configs());
        assertThat(Lists.transform(wide.getPartitionsList(), PartitionInfo::getIndex))
                .isEqualTo(IntStream.range(0, 10_000).boxed().toList());
        assertThat(whole(LARGE, describe(List.of("wide")))
                        .getTopicDescriptions()
                        .getTopicsList())
                .containsExactly(wide);
        assertThat(whole(LARGE, cluster("wide")).getClusterMetadata().getTopicsList())
                .containsExactly(wide);
        assertThat(whole(LARGE, configs(ConfigResources.CLUSTER)).getConfigs().getConfigsMap())
                .isEqualTo(LARGE.clusterConfigs());
    }

    @Test
    void aBadReadIsRefusedBeforeAnyPart() {
        assertRefused(Read.newBuilder(), Reason.INVALID_REQUEST);
        assertRefused(describe(List.of("wide", "absent")), Reason.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(
                Read.newBuilder().setListPartitions(ListPartitions.newBuilder().setTopic("absent")),
                Reason.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(cluster("absent"), Reason.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(describe(Collections.nCopies(Queries.MAX_NAMES_PER_READ + 1, "wide")), Reason.POLICY_VIOLATION);
        assertRefused(configs(ConfigResource.getDefaultInstance()), Reason.INVALID_REQUEST);
        assertRefused(configs(ConfigResources.CLUSTER.toBuilder().setName("x").build()), Reason.INVALID_REQUEST);
        assertRefused(configs(ConfigResources.broker(9_999)), Reason.BROKER_ID_NOT_REGISTERED);
        for (String name : List.of("", "-1", "01", "one", "99999999999")) {
            assertRefused(
                    configs(ConfigResources.broker(1).toBuilder().setName(name).build()), Reason.INVALID_REQUEST);
        }
    }

    private List<PartitionInfo> partitions(ListPartitions.Builder query) {
        return Lists.transform(
                whole(log.image, Read.newBuilder().setListPartitions(query))
                        .getPartitionList()
                        .getPartitionsList(),
                PartitionList.Item::getPartition);
    }

    private Configs effective(ConfigResource resource) {
        Read.Builder read = configs(resource);
        read.getDescribeConfigsBuilder().setEffective(true);
        return whole(log.image, read).getConfigs();
    }

    private List<String> aclNames(Acl.Builder like, boolean covering) {
        Read.Builder read = Read.newBuilder();
        read.getListAclsBuilder().getFilterBuilder().setLike(like).setCovering(covering);
        return Lists.transform(whole(log.image, read).getAclList().getAclsList(), Acl::getName);
    }

    private static Read.Builder describe(List<String> names) {
        return Read.newBuilder().setDescribeTopics(DescribeTopics.newBuilder().addAllNames(names));
    }

    private static Read.Builder cluster(String... names) {
        return Read.newBuilder().setDescribeCluster(DescribeCluster.newBuilder().addAllTopics(List.of(names)));
    }

    private static Read.Builder configs(ConfigResource resource) {
        return Read.newBuilder().setDescribeConfigs(DescribeConfigs.newBuilder().setResource(resource));
    }

    private static Answer whole(MetadataImage image, Read.Builder read) {
        List<Answer> parts = ImmutableList.copyOf(Queries.answer(image, read.build(), SERVED_BY));
        assertThat(parts).extracting(Answer::getSerializedSize).allMatch(size -> size <= 1 << 20);
        return Answers.merge(parts);
    }

    private static void assertRefused(Read.Builder read, Reason reason) {
        Refusal refusal = catchThrowableOfType(Refusal.class, () -> Queries.answer(LARGE, read.build(), SERVED_BY));
        assertThat(refusal.failure().getReason()).isEqualTo(reason);
    }
}
