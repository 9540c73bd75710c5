package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.TopicList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A cluster of 50,000 partitions with default settings, through the loss of a broker, of leaders, and of its majority. */
class MainJobIT extends ClusterTest {
    private static final int TOPICS = 1000;
    private static final int PARTITIONS = 50;

    static List<String> sizes() {
        return Splitter.on(',').splitToList(System.getProperty("controllers", "3"));
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void keepsBrokersCachesCurrent(int controllers) {
        start(controllers);
        cluster.startBrokers(1, 2, 3, 4, 5, 6);
        createsTopicsThatEveryNodeServes();
        replacesAKilledBrokerAndTakesItBack();
        losesNoWriteWithItsLeaders(controllers / 2);
        servesOnlyStaleReadsWithoutAMajority(controllers / 2 + 1);
    }

    private void createsTopicsThatEveryNodeServes() {
        cluster.ask(
                        "topic create --replication-factor 3 --partitions " + PARTITIONS,
                        IntStream.range(0, TOPICS).mapToObj(i -> "topic-" + i).toArray())
                .succeeds();

        ClusterMetadata view = cluster.awaitEverywhere("all in sync", ClusterTest::isFullyInSync);
        assertThat(partitions(view).count()).isEqualTo(TOPICS * PARTITIONS);
        assertThat(partitions(view)
                        .map(partition -> partition.getReplicasList().stream()
                                .map(id -> id % 3)
                                .distinct()
                                .count())
                        .distinct())
                .as("racks per partition")
                .containsExactly(3L);
        assertThat(partitions(view)
                        .collect(Collectors.groupingBy(PartitionInfo::getLeader, Collectors.counting()))
                        .values())
                .as("leaders per broker")
                .hasSize(6)
                .allMatch(count -> count == 8333 || count == 8334);

        List<String> names =
                view.getTopicsList().stream().map(TopicInfo::getName).toList();
        for (int id : cluster.controllerIds()) {
            try (var client = QuorateClient.builder(List.of(cluster.controllerAddress(id)))
                    .readOnlyFromNamed(true)
                    .timeout(Cluster.PATIENCE)
                    .build()) {
                TopicDescriptions served = client.blocking().describeTopics(names, Freshness.LINEARIZABLE);
                assertThat(served.getServedBy()).isEqualTo(id);
                assertThat(served.getTopicsList().equals(view.getTopicsList()))
                        .as("controller %d agrees", id)
                        .isTrue();
            }
        }
    }

    private void replacesAKilledBrokerAndTakesItBack() {
        cluster.broker(2).close();
        cluster.awaitEverywhere("broker 2 is replaced", view -> hasReplaced(view, 2));
        cluster.startBrokers(2);
        cluster.awaitEverywhere("broker 2 is back in sync", ClusterTest::isFullyInSync);
    }

    private void losesNoWriteWithItsLeaders(int minority) {
        var load = new WriteLoad(cluster);
        load.awaitProgress();
        for (int killed = 0; killed < minority; killed++) {
            cluster.controller(cluster.leader()).close();
            load.awaitProgress();
        }
        load.stop();
        load.audit();

        ClusterMetadata before = cluster.view();
        cluster.runningControllers().forEach(id -> cluster.controller(id).close());
        cluster.startControllers();
        load.audit();
        assertThat(cluster.admin
                        .describeCluster(List.of(), Freshness.LINEARIZABLE)
                        .getTopicsList()
                        .equals(before.getTopicsList()))
                .as("every topic is as it was")
                .isTrue();
        cluster.awaitEverywhere("all in sync", ClusterTest::isFullyInSync);
    }

    private void servesOnlyStaleReadsWithoutAMajority(int majority) {
        // The leader is spared: it is the one that might answer when it should not.
        int leader = cluster.leader();
        cluster.controllerIds().stream()
                .filter(id -> id != leader)
                .limit(majority)
                .forEach(id -> cluster.controller(id).close());

        cluster.ask("topic create refused --timeout 2s").fails(3, "Gave up");
        cluster.ask("topic list --timeout 2s").fails(3, "QUORUM_UNAVAILABLE");
        assertThat(cluster.ask("topic list --stale --json")
                        .json(TopicList.getDefaultInstance())
                        .getTopicsCount())
                .isEqualTo(TOPICS);
        assertThat(cluster.ask("metadata topic-7 --json --broker", cluster.brokerAddress(1))
                        .json(ClusterMetadata.getDefaultInstance())
                        .getTopics(0)
                        .getPartitionsCount())
                .isEqualTo(PARTITIONS);
        for (int id : cluster.runningBrokers()) {
            assertThat(cluster.cacheOf(id).getTopicsCount()).isEqualTo(TOPICS);
        }
    }
}
