package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.replicas;
import static io.quorate.controller.Cluster.resultOf;
import static io.quorate.controller.Cluster.topic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.TopicCreated;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopicsTest {
    private final Cluster cluster = new Cluster().start(1, 2, 3);

    @Test
    void aTopicItsConfigsAndItsPartitionsAreOneBatch() {
        TopicCreated created = resultOf(cluster.create(topic("t", 4, 3).putConfigs("retention.ms", "5")))
                .getTopicCreated();

        assertThat(Iterables.getLast(cluster.log).getRecordsCount()).isEqualTo(1 + 1 + 4);
        assertThat(created.getId())
                .isEqualTo(Uuids.toText(cluster.tip.topic("t").id()));
        assertThat(cluster.tip.topic("t").configs()).containsExactly(entry("retention.ms", "5"));
        assertThat(cluster.partitions())
                .hasSize(4)
                .allMatch(p -> p.equals(new Partition(
                        p.replicas(),
                        p.replicas(),
                        ImmutableList.of(),
                        p.replicas().get(0),
                        0,
                        0,
                        Partition.Unsettled.NONE)));
    }

    @Test
    void absentCountsComeFromTheClusterAndThenAreOne() {
        assertThat(resultOf(cluster.create(CreateTopic.newBuilder().setName("a")))
                        .getTopicCreated())
                .extracting(TopicCreated::getPartitions, TopicCreated::getReplicationFactor)
                .containsExactly(1, 1);

        cluster.configure(ConfigResources.CLUSTER, "num.partitions= 5", "default.replication.factor=2");
        cluster.create(CreateTopic.newBuilder().setName("b"));
        assertThat(cluster.tip.topic("b"))
                .extracting(Topic::partitionCount, Topic::replicationFactor)
                .containsExactly(5, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "a b", "a/b", "caf\u00e9", "a\nb"})
    void aBadNameIsRefused(String name) {
        assertRefused(cluster.create(topic(name, 1, 1)), Reason.INVALID_TOPIC_EXCEPTION);
    }

    @Test
    void aNameMayHave249CharactersButNotBeTheLogs() {
        assertThat(cluster.create("n".repeat(249), 1, 1)).isNotNull();
        assertRefused(cluster.create(topic("n".repeat(250), 1, 1)), Reason.INVALID_TOPIC_EXCEPTION);
        assertRefused(cluster.create(topic("__cluster_metadata", 1, 1)), Reason.INVALID_REQUEST);
    }

    @ParameterizedTest
    @CsvSource({"a.b, a_b", "a_b, a.b", "a.b_c, a_b.c"})
    void aNameIsTakenAlongWithThoseThatDifferOnlyInDotsAndUnderscores(String existing, String similar) {
        cluster.create(existing, 1, 1);
        assertRefused(cluster.create(topic(existing, 1, 1)), Reason.TOPIC_ALREADY_EXISTS);
        assertRefused(cluster.create(topic(similar, 1, 1)), Reason.INVALID_TOPIC_EXCEPTION);

        cluster.delete(DeleteTopic.newBuilder().setName(existing));
        assertThat(cluster.create(similar, 1, 1)).isNotNull();
    }

    @ParameterizedTest
    @CsvSource({
        "0, 1, INVALID_PARTITIONS",
        "-1, 1, INVALID_PARTITIONS",
        "0, 0, INVALID_REPLICATION_FACTOR",
        "1, -1, INVALID_REPLICATION_FACTOR",
        "1, 4, INVALID_REPLICATION_FACTOR",
        "1, 2147483647, INVALID_REPLICATION_FACTOR"
    })
    void aBadCountIsRefused(int partitions, int factor, Reason reason) {
        assertRefused(cluster.create(topic("t", partitions, factor)), reason);
    }

    @Test
    void configsAreCheckedBeforeCounts() {
        assertRefused(cluster.create(topic("t", 0, 0).putConfigs("retention.ms", "x")), Reason.INVALID_CONFIG);
    }

    @Test
    void o1TheLargestTopicFitsOneBatchAndALargerOneIsRefused() {
        cluster.start(IntStream.range(0, 8).map(i -> Integer.MAX_VALUE - i).toArray());

        assertRefused(cluster.create(topic("t", Integer.MAX_VALUE, 3)), Reason.POLICY_VIOLATION);
        assertRefused(cluster.create(topic("t", 10_001, 1)), Reason.POLICY_VIOLATION);
        assertRefused(cluster.create(topic("t", 10_000, 11)), Reason.POLICY_VIOLATION);
        assertThat(cluster.create("t", 10_000, 10).partitionCount()).isEqualTo(10_000);
    }

    @Test
    void c2ABrokerThatIsFencedOrShuttingDownNeitherLeadsNorIsInSync() {
        cluster.assign("led", 1, 3);
        cluster.askToShutDown(3);
        cluster.fence(2);

        assertRefused(cluster.create(topic("t", 1, 3)), Reason.INVALID_REPLICATION_FACTOR);
        cluster.create("t", 1, 2);
        assertThat(cluster.first("t").replicas().asList()).containsExactly(1, 2);
        assertThat(cluster.first("t").isr().asList()).containsExactly(1);

        cluster.fence(1);
        assertRefused(cluster.create(topic("u", 1, 1)), Reason.INVALID_REPLICATION_FACTOR);
    }

    @Test
    void c5ATopicCreatedAgainHasANewIdAndInheritsNothing() {
        String oldId = resultOf(cluster.create(topic("t", 3, 1).putConfigs("app.a", "1")))
                .getTopicCreated()
                .getId();
        resultOf(cluster.delete(DeleteTopic.newBuilder().setId(oldId)));

        Topic again = cluster.create("t", 1, 1);

        assertThat(again.configs()).isEmpty();
        assertThat(cluster.tip.partitionCount()).isEqualTo(1);
        assertRefused(cluster.delete(DeleteTopic.newBuilder().setId(oldId)), Reason.UNKNOWN_TOPIC_ID);
    }

    @Test
    void aDeleteMustNameATopicThatExists() {
        assertRefused(cluster.delete(DeleteTopic.newBuilder()), Reason.INVALID_REQUEST);
        assertRefused(cluster.delete(DeleteTopic.newBuilder().setId("nonsense")), Reason.INVALID_REQUEST);
        assertRefused(cluster.delete(DeleteTopic.newBuilder().setName("t")), Reason.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Test
    void deletionCanBeTurnedOff() {
        cluster.create("t", 1, 1);
        cluster.configure(ConfigResources.CLUSTER, "delete.topic.enable=FALSE");

        assertRefused(cluster.delete(DeleteTopic.newBuilder().setName("t")), Reason.TOPIC_DELETION_DISABLED);
    }

    @Test
    void assignedPartitionsAreLedByTheirFirstActiveBroker() {
        cluster.fence(3);

        TopicCreated created = resultOf(cluster.create(assigned(replicas(3, 2), replicas(1, 2))))
                .getTopicCreated();

        assertThat(created)
                .extracting(TopicCreated::getPartitions, TopicCreated::getReplicationFactor)
                .containsExactly(2, 2);
        assertThat(cluster.first("t").replicas().asList()).containsExactly(3, 2);
        assertThat(cluster.describe("t")).isEqualTo("leader 2 isr [2]");
    }

    @Test
    void aBadAssignmentIsRefused() {
        cluster.fence(3);
        assertRefused(cluster.create(assigned(replicas(1)).setPartitions(1)), Reason.INVALID_REQUEST);
        assertRefused(cluster.create(assigned(replicas(1)).setReplicationFactor(1)), Reason.INVALID_REQUEST);

        List.of(
                        assigned(replicas()),
                        assigned(replicas(9)),
                        assigned(replicas(1, 1)),
                        assigned(replicas(1), replicas(1, 2)),
                        assigned(replicas(3)))
                .forEach(request -> assertRefused(cluster.create(request), Reason.INVALID_REPLICA_ASSIGNMENT));
    }

    @Test
    void partitionsAreAddedWithTheTopicsReplicationFactor() {
        cluster.create("t", 1, 2);

        resultOf(cluster.addPartitions("t", 3));
        assertThat(List.of(1, 2, 3)).map(cluster.tip::replicaCount).containsOnly(2);
        resultOf(cluster.addPartitions("t", 4, replicas(3, 1)));
        assertThat(cluster.tip.topic("t").partition(3).replicas().asList()).containsExactly(3, 1);
    }

    @Test
    void aBadAdditionIsRefused() {
        cluster.create("t", 2, 2);

        assertRefused(cluster.addPartitions("u", 3), Reason.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(cluster.addPartitions("t", 2), Reason.INVALID_PARTITIONS);
        assertRefused(cluster.addPartitions("t", Integer.MAX_VALUE), Reason.POLICY_VIOLATION);
        assertRefused(cluster.addPartitions("t", 4, replicas(1, 2)), Reason.INVALID_REPLICA_ASSIGNMENT);
        assertRefused(cluster.addPartitions("t", 3, replicas(1)), Reason.INVALID_REPLICA_ASSIGNMENT);
    }

    @Test
    void aConditionFailsOnNewConfigsOrPartitionsButNotOnABrokersRestart() {
        long created = cluster.create("t", 3, 3).changedAt();
        AlterConfigs.Builder edit =
                Cluster.edits(ConfigResources.topic("t"), "app.a=1").setIfChangedAt(created);
        cluster.evict(1);
        resultOf(cluster.configure(edit));
        assertRefused(cluster.configure(edit), Reason.TOPIC_CHANGED);
        assertRefused(cluster.configure(edit.setResource(ConfigResources.CLUSTER)), Reason.INVALID_REQUEST);

        DeleteTopic.Builder delete = DeleteTopic.newBuilder().setName("t").setIfChangedAt(cluster.tip.offset());
        cluster.addPartitions("t", 4);
        assertRefused(cluster.delete(delete), Reason.TOPIC_CHANGED);
        resultOf(cluster.delete(delete.setIfChangedAt(cluster.tip.offset())));
    }

    @Test
    void o1AReplicationFactorIsBoundedHoweverManyBrokersThereAre() {
        IntStream.range(0, Limits.MAX_REPLICAS_PER_PARTITION)
                .forEach(i -> cluster.register(cluster.registration(10 + i)));

        assertRefused(cluster.create(topic("t", 1, Limits.MAX_REPLICAS_PER_PARTITION + 1)), Reason.POLICY_VIOLATION);
    }

    private static CreateTopic.Builder assigned(Replicas... assignments) {
        return CreateTopic.newBuilder().setName("t").addAllAssignments(List.of(assignments));
    }
}
