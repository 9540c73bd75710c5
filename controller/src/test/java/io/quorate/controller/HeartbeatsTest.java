package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.HeartbeatResult;
import io.quorate.proto.api.Reason;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.Sweep;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeartbeatsTest {
    private final Cluster cluster = new Cluster().start(1, 2, 3);

    @BeforeEach
    void brokerOneLeads() {
        cluster.assign("t", 1, 1, 2, 3);
    }

    @Test
    void anUnknownBrokerOrAWrongEpochIsStale() {
        assertRefused(cluster.send(Heartbeat.newBuilder().setBrokerId(-9)), Reason.STALE_BROKER_EPOCH);
        assertRefused(cluster.send(cluster.beat(1).setBrokerEpoch(0)), Reason.STALE_BROKER_EPOCH);
    }

    @Test
    void anOrdinaryHeartbeatWritesNothing() {
        assertThat(cluster.send(cluster.beat(1))).isInstanceOf(Decision.Unchanged.class);
        assertThat(cluster.heartbeat(cluster.beat(1))).isEqualTo(reply(true, false, false));
    }

    @Test
    void aBrokerIsUnfencedOnceItHasSeenItsRegistrationAndWantsToBe() {
        cluster.register(cluster.registration(4));

        assertThat(cluster.heartbeat(cluster.beat(4).setAppliedOffset(cluster.tip.offset() - 1)))
                .isEqualTo(reply(false, true, false));
        assertThat(cluster.heartbeat(cluster.beat(4).setWantsFence(true))).isEqualTo(reply(true, true, false));
        assertThat(cluster.heartbeat(cluster.beat(4))).isEqualTo(reply(true, false, false));
        assertThat(cluster.settle()).as("it holds no replica").isEmpty();
    }

    @Test
    void aFencedBrokerStaysSoUntilItsEvictionEnds() {
        cluster.fence(1);
        assertThat(cluster.tip.broker(1).sweep()).isEqualTo(Sweep.CLEAN_EVICTION);
        assertThat(cluster.heartbeat(cluster.beat(1)).getFenced()).isTrue();

        cluster.settle();

        assertThat(cluster.heartbeat(cluster.beat(1)).getFenced()).isFalse();
    }

    @Test
    void aLeaderShutsDownOnlyOnceTheOthersHaveSeenItHandOver() {
        assertThat(cluster.askToShutDown(1)).isEqualTo(reply(true, false, false));
        cluster.pass(1, 2, 3);
        assertThat(cluster.askToShutDown(1).getShouldShutDown())
                .as("before its sweep")
                .isFalse();

        cluster.settle();
        assertThat(cluster.first("t").leader()).isEqualTo(2);
        cluster.pass(1, 2);
        assertThat(cluster.askToShutDown(1).getShouldShutDown())
                .as("while broker 3 is behind")
                .isFalse();

        cluster.pass(1, 3);
        assertThat(cluster.askToShutDown(1)).isEqualTo(reply(true, true, true));
        assertThat(cluster.settle()).isEmpty();
    }

    @Test
    void aShutdownGoesOnUnderANewLeaderAndWaitsForNoInactiveBroker() {
        cluster.askToShutDown(1);
        cluster.fence(3);
        cluster.failOver();
        cluster.settle();
        assertThat(cluster.askToShutDown(1).getShouldShutDown()).isFalse();

        cluster.pass(1, 2);

        assertThat(cluster.askToShutDown(1).getShouldShutDown()).isTrue();
    }

    @Test
    void aBrokerThatLeadsNothingShutsDownAtOnce() {
        assertThat(cluster.askToShutDown(2)).isEqualTo(reply(true, true, true));

        cluster.settle();
        assertThat(cluster.first("t").isr().asList()).containsExactly(1, 3);
    }

    @Test
    void aBrokerThatIsFencedOrAsksToBeShutsDownAtOnce() {
        assertThat(cluster.heartbeat(cluster.beat(1).setWantsFence(true).setWantsShutdown(true)))
                .isEqualTo(reply(true, true, true));

        cluster.fence(2);
        assertThat(cluster.askToShutDown(2)).isEqualTo(reply(true, true, true));
        cluster.settle();
        assertThat(cluster.first("t").isr().asList()).containsExactly(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLateHeartbeatAfterAShutdownNeitherUnfencesNorRevivesTheSession(boolean underNewLeader) {
        Heartbeat.Builder late = cluster.beat(2);
        cluster.askToShutDown(2);
        cluster.settle();
        if (underNewLeader) {
            cluster.failOver();
        }

        assertThat(cluster.heartbeat(late)).isEqualTo(reply(true, true, true));
        assertThat(cluster.tip.broker(2).stopped()).isTrue();
        assertThat(cluster.register(cluster.registration(2))).isInstanceOf(Decision.Append.class);
    }

    @Test
    void aCrashDuringAShutdownMakesItsEvictionUnclean() {
        cluster.askToShutDown(1);
        cluster.pass(Cluster.SESSION_MS, 2, 3);

        assertThat(cluster.chore()).isEqualTo(Cause.SESSION_EXPIRED);
        assertThat(cluster.tip.broker(1).sweep()).isEqualTo(Sweep.UNCLEAN_EVICTION);
        assertThat(cluster.tip.broker(1).stopped()).isTrue();
    }

    private static HeartbeatResult reply(boolean caughtUp, boolean fenced, boolean shouldShutDown) {
        return HeartbeatResult.newBuilder()
                .setCaughtUp(caughtUp)
                .setFenced(fenced)
                .setShouldShutDown(shouldShutDown)
                .build();
    }
}
