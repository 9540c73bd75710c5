package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.Broker;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RegistrationsTest {
    private final Cluster cluster = new Cluster();

    @Test
    void aBrokerBeginsFencedWithTheOffsetOfItsRecordAsItsEpoch() {
        Decision decision =
                cluster.register(cluster.registration(1).setHost("::1").setRack("a"));

        Broker broker = cluster.tip.broker(1);
        assertThat(resultOf(decision).getBrokerRegistered().getEpoch())
                .isEqualTo(cluster.tip.offset())
                .isEqualTo(broker.epoch());
        assertThat(broker.fenced()).isTrue();
        assertThat(broker.address()).isEqualTo("[::1]:9092");
        assertThat(broker.rack()).isEqualTo("a");
    }

    @Test
    void c4TheSameProcessKeepsItsEpochAndState() {
        RegisterBroker.Builder request = cluster.registration(1);
        WriteResult first = resultOf(cluster.register(request));
        cluster.heartbeat(cluster.beat(1));

        assertThat(cluster.register(request)).isEqualTo(new Decision.Unchanged(first));
        assertThat(resultOf(cluster.register(request.setPort(9093)))).isEqualTo(first);
        assertThat(cluster.tip.broker(1).port()).isEqualTo(9093);
        assertThat(cluster.tip.broker(1).active()).isTrue();
    }

    @Test
    void c4ASecondProcessIsRefusedWhileTheFirstLivesEvenIfFenced() {
        cluster.start(1);
        assertRefused(cluster.register(cluster.registration(1)), Reason.DUPLICATE_BROKER_REGISTRATION);

        cluster.fence(1);
        assertRefused(cluster.register(cluster.registration(1)), Reason.DUPLICATE_BROKER_REGISTRATION);
    }

    @Test
    void c4ARestartAfterACrashWaitsForTheEvictionAndGetsANewEpoch() {
        cluster.start(1, 2).assign("t", 1, 1, 2);
        Heartbeat.Builder ofOldProcess = cluster.beat(1);
        RegisterBroker.Builder restart = cluster.registration(1);

        cluster.pass(Cluster.SESSION_MS, 2);
        assertRefused(cluster.register(restart), Reason.BUSY);
        assertThat(cluster.chore()).isEqualTo(Cause.SESSION_EXPIRED);
        assertRefused(cluster.register(restart), Reason.BUSY);
        cluster.settle();

        assertThat(resultOf(cluster.register(restart)).getBrokerRegistered().getEpoch())
                .isGreaterThan(ofOldProcess.getBrokerEpoch());
        assertThat(cluster.first("t").leader()).isEqualTo(2);
        assertThat(cluster.first("t").isr().asList()).containsExactly(2);
        assertRefused(cluster.send(ofOldProcess), Reason.STALE_BROKER_EPOCH);
    }

    @Test
    void c4ARestartAfterAShutdownIsLetInAtOnce() {
        cluster.start(1).askToShutDown(1);

        cluster.start(1);

        assertThat(cluster.tip.broker(1).active()).isTrue();
    }

    @Test
    void aRestartWaitsOnlyForTheGraceOnceItsOldStreamHasBroken() {
        cluster.start(1).breakStream(Cluster.streamOf(1));
        assertRefused(cluster.register(cluster.registration(1)), Reason.BUSY);

        cluster.pass(Cluster.GRACE_MS);
        cluster.settle();

        assertThat(cluster.register(cluster.registration(1))).isInstanceOf(Decision.Append.class);
    }

    @Test
    void anAmendmentWaitsForAnEvictionButLetsElectionsGoOn() {
        RegisterBroker.Builder request = cluster.registration(1);
        cluster.register(request);
        cluster.heartbeat(cluster.beat(1));
        cluster.assign("t", 1, 1);
        cluster.fence(1);
        assertRefused(cluster.register(request.setRack("new")), Reason.BUSY);

        cluster.settle();
        cluster.heartbeat(cluster.beat(1));
        resultOf(cluster.register(request));

        assertThat(cluster.settle()).containsExactly(Cause.ELECTION_SWEEP);
        assertThat(cluster.first("t").leader()).isEqualTo(1);
    }

    @Test
    void aBrokerOfAnotherClusterOrFoundingIsRefused() {
        List<History> others = List.of(
                History.getDefaultInstance(),
                Cluster.HISTORY.toBuilder().setClusterId("other\n").build(),
                Cluster.HISTORY.toBuilder()
                        .setFoundingId(Uuid.newBuilder().setLow(8))
                        .build());

        for (History other : others) {
            assertRefused(cluster.register(cluster.registration(1).setHistory(other)), Reason.INCONSISTENT_CLUSTER_ID);
        }
    }

    @Test
    void aMalformedRegistrationIsRefused() {
        List<UnaryOperator<RegisterBroker.Builder>> faults = List.of(
                request -> request.setBrokerId(-1),
                RegisterBroker.Builder::clearIncarnationId,
                RegisterBroker.Builder::clearHost,
                request -> request.setHost("[::1]"),
                request -> request.setHost("a b"),
                request -> request.setHost("h".repeat(Limits.MAX_HOST_CHARS + 1)),
                RegisterBroker.Builder::clearPort,
                request -> request.setPort(65_536),
                request -> request.setRack("a\033[2J"),
                request -> request.setRack("r".repeat(Limits.MAX_RACK_CHARS + 1)));

        faults.forEach(fault ->
                assertRefused(cluster.register(fault.apply(cluster.registration(1))), Reason.INVALID_REGISTRATION));
    }

    @Test
    void aFullClusterTakesNoNewIdButLetsAKnownOneRestart() {
        IntStream.range(0, Limits.MAX_BROKERS).forEach(id -> cluster.register(cluster.registration(id)));

        assertRefused(cluster.register(cluster.registration(Limits.MAX_BROKERS)), Reason.POLICY_VIOLATION);
        assertThat(cluster.register(cluster.registration(0))).isInstanceOf(Decision.Append.class);
    }

    @Test
    void aBrokerThatListsFeaturesMustSupportKafkasAsTheyAre() {
        assertRefused(
                cluster.register(supporting(name -> !name.equals("metadata.version"), 0, 99)),
                Reason.INVALID_REGISTRATION);
        assertRefused(cluster.register(supporting(name -> true, 9, 0)), Reason.INVALID_REGISTRATION);
        assertRefused(
                cluster.register(supporting(name -> !name.equals("group.version"), 0, 99)), Reason.UNSUPPORTED_VERSION);
        assertRefused(cluster.register(supporting(name -> true, 0, 24)), Reason.UNSUPPORTED_VERSION);
        assertRefused(cluster.register(supporting(name -> true, 2, 99)), Reason.UNSUPPORTED_VERSION);

        RegisterBroker.Builder ofKafka = supporting(name -> !name.equals("quorate.version"), 0, 99);
        resultOf(cluster.register(ofKafka));
        assertThat(cluster.tip.broker(1).registration().getFeaturesList()).isEqualTo(ofKafka.getFeaturesList());
    }

    @Test
    void theLowestPortAndTheHighestAreTaken() {
        resultOf(cluster.register(cluster.registration(1).setPort(1)));
        resultOf(cluster.register(cluster.registration(2).setPort(65_535)));

        assertThat(cluster.tip.brokers()).extracting(Broker::port).containsExactly(1, 65_535);
    }

    @Test
    void o1ABrokerMayListOnlySoManyFeatures() {
        RegisterBroker.Builder request = supporting(name -> true, 0, 99);
        while (request.getFeaturesCount() <= Limits.MAX_FEATURES_PER_BROKER) {
            request.addFeaturesBuilder().setName("feature" + request.getFeaturesCount());
        }

        assertRefused(cluster.register(request), Reason.POLICY_VIOLATION);
    }

    @Test
    void aSessionThatHasRunOutIsNoLongerLiveEvenBeforeItIsFenced() {
        cluster.start(1).pass(Cluster.SESSION_MS);

        assertRefused(cluster.register(cluster.registration(1)), Reason.BUSY);
    }

    private RegisterBroker.Builder supporting(Predicate<String> listed, int minLevel, int maxLevel) {
        RegisterBroker.Builder request = cluster.registration(1);
        cluster.tip.features().keySet().stream()
                .filter(listed)
                .forEach(name -> request.addFeaturesBuilder()
                        .setName(name)
                        .setMinLevel(minLevel)
                        .setMaxLevel(maxLevel));
        return request;
    }
}
