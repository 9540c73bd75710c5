package io.quorate.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.Broker;
import java.util.IntSummaryStatistics;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    private Cluster cluster;

    @ParameterizedTest
    @CsvSource({
        "aaa, 1",
        "aaa, 2",
        "aaa, 3",
        "aaaaa, 3",
        "aaaaaaa, 4",
        "abc, 2",
        "aabb, 2",
        "aabb, 3",
        "aabbcc, 1",
        "aabbcc, 2",
        "aabbcc, 3",
        "aaabbbccc, 3",
        "aabbccdd, 3",
        "abcdef, 3",
        "aaabbbccc, 2",
        "aabbccdd, 2",
        "aaabbbcccddd, 2",
        "aaabbbcccddd, 3"
    })
    void manySmallTopicsStayEvenWithinOne(String racks, int factor) {
        start(racks);
        for (int i = 0; i < 1_000; i++) {
            cluster.create("t" + i, i < 700 ? 1 : 1 + i % 3, factor);

            assertThat(spread(cluster.tip::replicaCount))
                    .as("replicas after topic %s", i)
                    .isLessThanOrEqualTo(1);
            assertThat(spread(cluster.tip::leaderCount))
                    .as("leaders after topic %s", i)
                    .isLessThanOrEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"aaaaa, 1", "aaaaaaaa, 1", "abc, 1", "aabbcc, 2", "aaabbbccc, 2", "aabbccdd, 2"})
    void mixedFactorsKeepLeadersWithinOneAndReplicasClose(String racks, int replicaSpread) {
        start(racks);
        Random random = new Random(1);
        for (int i = 0; i < 1_000; i++) {
            cluster.create("t" + i, 1, 1 + random.nextInt(3));

            assertThat(spread(cluster.tip::leaderCount)).isLessThanOrEqualTo(1);
            assertThat(spread(cluster.tip::replicaCount)).isLessThanOrEqualTo(replicaSpread);
        }
    }

    @ParameterizedTest
    @CsvSource({"aabbcc, 3, 3", "abbbbb, 2, 2", "aaaabc, 3, 3", "aaabbb, 4, 2", "aabbcc, 2, 2"})
    void aPartitionSpansAsManyRacksAsItCan(String racks, int factor, int spanned) {
        start(racks);
        cluster.create("t", 60, factor);

        assertThat(cluster.partitions())
                .allMatch(p -> p.replicas().stream().distinct().count() == factor)
                .allMatch(
                        p -> p.replicas().stream().map(racks::charAt).distinct().count() == spanned);
        assertThat(spread(cluster.tip::leaderCount)).isZero();
    }

    @Test
    void aFencedBrokerFollowsOnlyWhereItsRackHasNoOther() {
        start("aabbc");
        cluster.fence(0);
        cluster.fence(4);

        cluster.create("t", 12, 3);

        assertThat(cluster.tip.replicaCount(0)).isZero();
        assertThat(cluster.tip.replicaCount(4)).isEqualTo(12);
        assertThat(cluster.tip.leaderCount(4)).isZero();
    }

    @Test
    void aNewBrokerCatchesUpWithoutLeadingAWholeTopic() {
        start("aaa");
        cluster.create("old", 60, 2);
        cluster.start(3, "a");

        cluster.create("new", 12, 2);
        assertThat(cluster.tip.leaderCount(3)).isEqualTo(12 / 4 + 1);

        IntStream.range(0, 128).forEach(i -> cluster.create("t" + i, 1, 2));
        assertThat(spread(cluster.tip::leaderCount)).isLessThanOrEqualTo(1);
        assertThat(spread(cluster.tip::replicaCount)).isLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"1, 1200", "1200, 1"})
    void aDeadBrokersLeadershipsSpreadOverTheOtherRacks(int topics, int partitions) {
        start("aabbcc");
        IntStream.range(0, topics).forEach(i -> cluster.create("t" + i, partitions, 3));

        cluster.fence(0);
        cluster.settle();

        for (int survivor = 2; survivor < 6; survivor++) {
            assertThat(cluster.tip.leaderCount(survivor)).isBetween(200 + 30, 200 + 70);
        }
    }

    /** One broker for each letter, which names its rack. */
    private void start(String racks) {
        cluster = new Cluster();
        IntStream.range(0, racks.length()).forEach(id -> cluster.start(id, racks.substring(id, id + 1)));
    }

    private int spread(IntUnaryOperator countOf) {
        IntSummaryStatistics counts =
                cluster.tip.brokers().stream().mapToInt(Broker::id).map(countOf).summaryStatistics();
        return counts.getMax() - counts.getMin();
    }
}
