package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Uuid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever else is going on, the best copy of a partition is the one that is kept and elected. */
class BestCopyTest {
    private final Cluster cluster = new Cluster().start(1, 2, 3, 4, 5);

    @BeforeEach
    void requireTwoCopies() {
        cluster.configure(ConfigResources.CLUSTER, "min.insync.replicas=2");
    }

    @Test
    void aCancelDoesNotCountOnAReplicaWhoseUncleanRestartHasYetToBeSwept() {
        cluster.assign("t", 1, 1);
        cluster.reassign(ReassignPartition.newBuilder().setTopic("t").setTarget(Cluster.replicas(4, 5)));
        cluster.setIsr("t", 1, 4);
        cluster.evict(1);
        cluster.restart(1, false);

        assertRefused(
                cluster.reassign(ReassignPartition.newBuilder().setTopic("t").setCancel(true)),
                Reason.INVALID_REPLICA_ASSIGNMENT);
    }

    @Test
    void aCleanShutdownDoesNotVouchForAnotherDisk() {
        cluster.assign("t", 1, 1, 2);
        cluster.evict(2, 1);
        cluster.askToShutDown(2);

        cluster.register(cluster.registration(2)
                .setPreviousEpoch(cluster.epochOf(2))
                .addLogDirectories(Uuid.newBuilder().setHigh(7)));
        cluster.settle();
        cluster.bringBack(2);

        assertThat(cluster.describe("t")).isEqualTo("offline eligible [1]");
    }

    @Test
    void anUncleanElectionPrefersTheLastLeaderToAStaleReplica() {
        cluster.assign("t", 1, 3, 1, 2);
        cluster.evict(3, 2, 1);
        cluster.restart(1, false);
        cluster.settle();
        cluster.bringBack(3, 1);
        assertThat(cluster.describe("t")).isEqualTo("offline eligible [2]");

        cluster.elect(ElectLeaders.newBuilder().setUnclean(true));

        assertThat(cluster.describe("t")).isEqualTo("leader 1 isr [1] recovering");
    }
}
