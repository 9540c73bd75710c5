package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.unregistration;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.Reason;
import io.quorate.proto.log.Cause;
import org.junit.jupiter.api.Test;

class UnregistrationTest {
    private static final int BATCH = 4;

    private final Cluster cluster = new Cluster(BATCH, 1).start(1, 2);

    @Test
    void anUnregisteredBrokerIsNoLongerWaitedForButStaysAReplica() {
        cluster.assign("t", 3 * BATCH, 1);
        cluster.evict(1);

        cluster.write(unregistration(1));

        cluster.settle();

        assertThat(cluster.describe("t")).isEqualTo("offline");
        assertThat(cluster.tip.replicaCount(1)).isEqualTo(3 * BATCH);
        assertRefused(cluster.write(unregistration(1)), Reason.BROKER_ID_NOT_REGISTERED);
    }

    @Test
    void aSmallSweepFitsInTheSameBatch() {
        cluster.assign("t", 2, 1, 2);
        Heartbeat.Builder late = cluster.beat(1);

        cluster.write(unregistration(1));

        assertThat(cluster.tip.broker(1)).isNull();
        assertThat(cluster.tip.leaderCount(2)).isEqualTo(2);
        assertRefused(cluster.send(late), Reason.STALE_BROKER_EPOCH);
        cluster.pass(Cluster.SESSION_MS, 2);
        assertThat(cluster.settle()).isEmpty();
    }

    @Test
    void o1ALargeSweepGoesOnAcrossFailoversAndNothingRevivesTheBroker() {
        cluster.assign("t", 3 * BATCH, 1, 2);
        cluster.write(unregistration(1));
        assertThat(cluster.write(unregistration(1))).isInstanceOf(Decision.Unchanged.class);
        assertRefused(cluster.create(Cluster.topic("u", 1, 2)), Reason.INVALID_REPLICATION_FACTOR);

        while (cluster.tip.broker(1) != null) {
            assertThat(cluster.heartbeat(cluster.beat(1)).getFenced()).isTrue();
            cluster.failOver();
            assertThat(cluster.chore()).isEqualTo(Cause.EVICTION_SWEEP);
        }

        assertThat(cluster.tip.inSyncCount(1)).isZero();
        assertThat(cluster.tip.leaderCount(2)).isEqualTo(3 * BATCH);
    }

    @Test
    void anIdThatRegistersAgainCannotClaimACleanShutdown() {
        cluster.assign("t", 1, 1);
        long epoch = cluster.epochOf(1);
        cluster.write(unregistration(1));

        cluster.register(cluster.registration(1).setPreviousEpoch(epoch));
        cluster.settle();

        assertThat(cluster.describe("t")).isEqualTo("offline");
    }

    @Test
    void aBrokerWithNoReplicasGoesAtOnce() {
        cluster.write(unregistration(1));

        assertThat(cluster.tip.broker(1)).isNull();
    }
}
