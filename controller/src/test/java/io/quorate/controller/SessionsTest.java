package io.quorate.controller;

import static io.quorate.controller.Cluster.GRACE_MS;
import static io.quorate.controller.Cluster.SESSION_MS;
import static io.quorate.controller.Cluster.streamOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Cause;
import java.util.List;
import org.junit.jupiter.api.Test;

class SessionsTest {
    private final Cluster cluster = new Cluster().start(1, 2, 3);

    /** The live brokers' heartbeats only arrive here, and are never decided, as behind a long queue of writes. */
    @Test
    void o2OnlyTheSilentBrokerIsFencedAndNotBeforeItsTimeout() {
        cluster.pass(SESSION_MS - 1, 1, 2);
        assertThat(cluster.settle()).isEmpty();

        cluster.pass(1, 1, 2);
        assertThat(cluster.settle()).containsExactly(Cause.SESSION_EXPIRED);
        assertThat(cluster.fencedBrokers()).containsExactly(3);
    }

    @Test
    void c3ANewLeaderGrantsAFullSessionAndFencesTheBrokerThatItNeverHears() {
        cluster.pass(SESSION_MS - 1);
        cluster.failOver();

        cluster.pass(SESSION_MS - 1);
        assertThat(cluster.settle()).isEmpty();
        cluster.pass(1, 1, 2);
        cluster.settle();
        assertThat(cluster.fencedBrokers()).containsExactly(3);
    }

    @Test
    void theSlowestLiveOffsetIsThatOfTheUnfencedBrokerFurthestBehind() {
        cluster.failOver();
        cluster.hear(cluster.beat(1).setAppliedOffset(5), streamOf(1));
        cluster.hear(cluster.beat(2).setAppliedOffset(7), streamOf(2));
        assertThat(cluster.slowestLiveOffset()).as("broker 3 has not reported").isEqualTo(-1);

        cluster.fence(3);
        assertThat(cluster.slowestLiveOffset()).isEqualTo(5);

        List.of(1, 2).forEach(cluster::fence);
        assertThat(cluster.slowestLiveOffset()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aHeartbeatUnderAWrongEpochRenewsNothing() {
        cluster.pass(SESSION_MS - 1, 1, 2);
        cluster.hear(cluster.beat(3).setBrokerEpoch(0), streamOf(3));
        cluster.pass(1);

        assertThat(cluster.settle()).containsExactly(Cause.SESSION_EXPIRED);
    }

    @Test
    void aBrokenStreamFencesEveryBrokerOnItAfterTheGrace() {
        cluster.hear(cluster.beat(2), streamOf(1));
        cluster.breakStream(streamOf(1));
        cluster.pass(GRACE_MS - 1);
        assertThat(cluster.settle()).isEmpty();

        cluster.pass(1);
        assertThat(cluster.settle()).containsExactly(Cause.CONNECTION_LOST, Cause.CONNECTION_LOST);
        assertThat(cluster.fencedBrokers()).containsExactly(1, 2);
    }

    @Test
    void aHeartbeatWithinTheGraceRestoresTheFullSession() {
        cluster.breakStream(streamOf(1));
        cluster.pass(GRACE_MS - 1, 2, 3);
        cluster.hear(cluster.beat(1), 99);

        cluster.pass(SESSION_MS - 1, 2, 3);
        assertThat(cluster.settle()).isEmpty();
        cluster.pass(1);
        assertThat(cluster.settle()).containsExactly(Cause.SESSION_EXPIRED);
    }

    @Test
    void onlyTheStreamOfTheLastHeartbeatCounts() {
        cluster.hear(cluster.beat(1), 99);
        cluster.hear(cluster.beat(2), Controller.NO_STREAM);

        List.of(streamOf(1), streamOf(2), Controller.NO_STREAM).forEach(cluster::breakStream);
        cluster.pass(2 * GRACE_MS);

        assertThat(cluster.settle()).isEmpty();
    }

    @Test
    void aHeartbeatDecidedAfterItsSessionEndedDoesNotUnfence() {
        Heartbeat.Builder queued = cluster.beat(1);
        cluster.hear(queued, streamOf(1));
        cluster.breakStream(streamOf(1));
        cluster.pass(GRACE_MS);
        cluster.settle();

        cluster.write(Write.newBuilder().setHeartbeat(queued));
        assertThat(cluster.fencedBrokers()).containsExactly(1);
        assertThat(cluster.heartbeat(queued).getFenced())
                .as("nor does one that is behind what it missed")
                .isTrue();
        assertThat(cluster.heartbeat(cluster.beat(1)).getFenced())
                .as("a fresh one does")
                .isFalse();
    }

    @Test
    void aNewIncarnationIsNotFencedForItsPredecessorsStream() {
        cluster.askToShutDown(1);
        cluster.register(cluster.registration(1));
        cluster.hear(cluster.beat(1), 99);
        cluster.write(Write.newBuilder().setHeartbeat(cluster.beat(1)));

        cluster.breakStream(streamOf(1));
        cluster.pass(GRACE_MS);

        assertThat(cluster.settle()).isEmpty();
        assertThat(cluster.fencedBrokers()).isEmpty();
    }

    @Test
    void theLongestSilentIsFencedFirst() {
        cluster.pass(1, 1, 3);
        cluster.pass(1, 1);
        cluster.pass(SESSION_MS);

        cluster.chore();
        assertThat(cluster.fencedBrokers()).containsExactly(2);
        cluster.chore();
        assertThat(cluster.fencedBrokers()).containsExactly(2, 3);
    }

    @Test
    void aReturningBrokerMustReachWhereTheLogWasAndNotWhereItIs() {
        cluster.evict(1);
        Heartbeat.Builder caughtUp = cluster.beat(1);
        assertThat(cluster.heartbeat(cluster.beat(1).setAppliedOffset(0)).getFenced())
                .isTrue();

        cluster.create("meanwhile", 1, 1);

        assertThat(cluster.heartbeat(caughtUp).getFenced()).isFalse();
    }

    @Test
    void offsetsAreListedForTheUnfencedBrokersThatHaveReportedToThisLeader() {
        cluster.failOver();

        cluster.hear(cluster.beat(1).setAppliedOffset(0), streamOf(1));
        cluster.fence(2);

        assertThat(cluster.reportedOffsets()).containsExactly(entry(1, 0L));
    }

    @Test
    void theGraceCountsFromTheBreakAndNotFromTheLastHeartbeat() {
        cluster.pass(2 * GRACE_MS);

        cluster.breakStream(streamOf(1));
        cluster.pass(GRACE_MS - 1);

        assertThat(cluster.settle()).isEmpty();
    }
}
