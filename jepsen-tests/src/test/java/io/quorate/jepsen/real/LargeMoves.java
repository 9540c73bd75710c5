package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.Freshness;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.PastChange;
import io.quorate.proto.api.PlanPreview;
import io.quorate.proto.api.PlanStatus;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A rebalance and a drain of 10,000 partitions on nine brokers. A long form: no build runs it unasked. */
class LargeMoves extends ClusterTest {
    @Test
    void theyEndEvenAndThenEmptyWithNoPartitionEverThinner() throws Exception {
        start(3);
        cluster.startBrokers(1, 2, 3, 4, 5, 6);
        cluster.admin.createTopics(IntStream.range(0, 100)
                .mapToObj(i -> CreateTopic.newBuilder()
                        .setName("t" + i)
                        .setPartitions(100)
                        .setReplicationFactor(3)
                        .build())
                .toList());
        cluster.startBrokers(7, 8, 9);
        long begun = cluster.status().getOffset();

        PlanPreview plan = cluster.ask("rebalance --yes --json").json(PlanPreview.getDefaultInstance());
        long rebalanced = cluster.status().getOffset();
        assertThat(counts(PartitionInfo::getReplicasList).values()).hasSize(9).isSubsetOf(3333L, 3334L);
        assertThat(counts(partition -> List.of(partition.getLeader())).values())
                .hasSize(9)
                .isSubsetOf(1111L, 1112L);

        cluster.ask("broker drain 1 --yes --detach").succeeds();
        Cluster.eventually(() -> assertThat(
                        cluster.admin.describePlan(Freshness.LINEARIZABLE).getDone())
                .isPositive());
        assertThat(cluster.admin.describePlan(Freshness.LINEARIZABLE).getState())
                .isEqualTo(PlanStatus.State.RUNNING);
        cluster.controller(cluster.leader()).close();
        cluster.ask("plan follow").succeeds();
        assertThat(counts(PartitionInfo::getReplicasList)).doesNotContainKey(1);

        int copies = 0;
        for (int topic = 0; topic < 100; topic++) {
            for (PastChange change : cluster.admin
                    .listHistory(
                            ListHistory.newBuilder()
                                    .setSubject(ConfigResources.topic("t" + topic))
                                    .setAfterOffset(begun)
                                    .build(),
                            Freshness.LINEARIZABLE)
                    .getChangesList()) {
                PartitionInfo after = change.getAfter().getPartition();
                assertThat(after.getIsrCount()).as("%s", change).isGreaterThanOrEqualTo(3);
                copies += change.getOffset() <= rebalanced
                        ? Math.max(
                                0,
                                after.getReplicasCount()
                                        - change.getBefore().getPartition().getReplicasCount())
                        : 0;
            }
        }
        System.out.printf("The rebalance planned %d copies and made %d.%n", plan.getCopies(), copies);
        assertThat(copies).isBetween(9999, 10_498);
    }

    private Map<Integer, Long> counts(Function<PartitionInfo, List<Integer>> brokers) {
        return partitions(cluster.view())
                .flatMap(partition -> brokers.apply(partition).stream())
                .collect(Collectors.groupingBy(id -> id, Collectors.counting()));
    }
}
