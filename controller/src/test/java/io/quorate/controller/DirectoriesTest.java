package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.Partition;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.DirectoryIds;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DirectoriesTest {
    private static final Uuid A = Uuid.newBuilder().setHigh(1).build();
    private static final Uuid B = Uuid.newBuilder().setHigh(2).build();
    private static final Uuid UNASSIGNED = Uuid.newBuilder().setLow(1).build();

    private final Cluster cluster = new Cluster().start(2, 3);
    private final RegisterBroker.Builder registration =
            cluster.registration(1).addLogDirectories(A).addLogDirectories(B);

    /** Broker 1 leads three partitions: one in each directory, and one in a place unknown. */
    @BeforeEach
    void brokerOneHasTwoDirectories() {
        cluster.register(registration);
        cluster.bringBack(1);
        cluster.assign("t", 3, 1, 2);
        cluster.append(placed(0, A), placed(1, B));
    }

    @Test
    void aDirectoryBelongsToOneBroker() {
        Uuid free = Uuid.newBuilder().setHigh(3).build();
        for (List<Uuid> directories : List.of(List.of(A), List.of(free, free), List.of(UNASSIGNED))) {
            assertRefused(
                    cluster.register(cluster.registration(4).addAllLogDirectories(directories)),
                    Reason.INVALID_REGISTRATION);
        }
        assertRefused(
                cluster.register(cluster.registration(4).addAllLogDirectories(Collections.nCopies(101, free))),
                Reason.POLICY_VIOLATION);

        cluster.evict(1);
        cluster.askToShutDown(1);
        resultOf(cluster.register(cluster.registration(1).addLogDirectories(A)));
    }

    @Test
    void aFailedDirectoryCostsOnlyThePartitionsInIt() {
        assertThat(cluster.heartbeat(cluster.beat(1).addOfflineDirectories(A)).getFenced())
                .isFalse();
        cluster.register(registration.setPort(1));
        cluster.settle();

        assertThat(cluster.partitions()).extracting(Partition::leader).containsExactly(2, 1, 1);
        assertThat(cluster.setIsr("t", 2, 1)).containsExactly(Reason.INELIGIBLE_REPLICA);
        assertThat(cluster.send(cluster.beat(1).addOfflineDirectories(A))).isInstanceOf(Decision.Unchanged.class);
    }

    @Test
    void aBrokerThatLosesEveryDirectoryIsFenced() {
        Heartbeat.Builder failed = cluster.beat(1).addOfflineDirectories(A).addOfflineDirectories(B);
        cluster.heartbeat(failed);
        cluster.settle();

        assertThat(cluster.heartbeat(failed).getFenced()).isTrue();
        assertThat(cluster.tip.leaderCount(1)).isZero();
    }

    @Test
    void directoriesFollowTheirReplicasThroughAMove() {
        cluster.reassign(ReassignPartition.newBuilder().setTopic("t").setTarget(Cluster.replicas(3, 1)));

        assertThat(Uuids.toProtos(cluster.first("t").directories())).containsExactly(UNASSIGNED, A, UNASSIGNED);
    }

    @Test
    void onlyTheFirstHundredIdsAreReserved() {
        assertRefused(
                cluster.register(cluster.registration(4)
                        .addLogDirectories(Uuid.newBuilder().setLow(99))),
                Reason.INVALID_REGISTRATION);
        resultOf(cluster.register(
                cluster.registration(4).addLogDirectories(Uuid.newBuilder().setLow(100))));
    }

    private MetadataRecord.Builder placed(int index, Uuid directory) {
        return MetadataRecord.newBuilder()
                .setPartitionChange(PartitionChangeRecord.newBuilder()
                        .setTopicId(Uuids.toProto(cluster.tip.topic("t").id()))
                        .setPartition(index)
                        .setDirectories(
                                DirectoryIds.newBuilder().addIds(directory).addIds(UNASSIGNED)));
    }
}
