package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AssignDirectories;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.api.Write;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaBrokersTest {
    private static final Uuid UNASSIGNED = Uuid.newBuilder().setLow(1).build();

    private final Cluster cluster = new Cluster();

    @Test
    void theFirstBrokerRaisesTheFeaturesToItsReleasesDefaults() {
        cluster.startKafka(1, 29, 1).startKafka(2, 33, 1);

        assertThat(cluster.tip.features())
                .containsEntry("metadata.version", 29)
                .containsEntry("share.version", 1)
                .containsEntry("streams.version", 1)
                .doesNotContainKey("kraft.version");
        assertRefused(cluster.register(cluster.kafkaRegistration(3, 25, 1)), Reason.UNSUPPORTED_VERSION);
    }

    @Test
    void aClusterKeepsItsKindForAsLongAsItHasABrokerOrATopic() {
        cluster.startKafka(1, 33, 1).create("t", 1, 1);
        assertThat(assertRefused(cluster.register(cluster.registration(2)), Reason.INVALID_REGISTRATION))
                .contains("brokers are Kafka's");

        cluster.write(Cluster.unregistration(1));
        assertRefused(cluster.register(cluster.registration(1)), Reason.INVALID_REGISTRATION);

        cluster.write("delete_topic { name: 't' }");
        cluster.start(1);
        assertThat(assertRefused(cluster.register(cluster.kafkaRegistration(2, 33, 1)), Reason.INVALID_REGISTRATION))
                .contains("are not Kafka's");
    }

    @Test
    void aBrokerThatWaitsToHearThatItHasCaughtUpDoesUnderSteadyWrites() {
        cluster.register(cluster.kafkaRegistration(1, 33, 1));
        Heartbeat.Builder behind = cluster.beat(1).setWantsFence(true);
        cluster.configure(ConfigResources.CLUSTER, "app.a=1");

        assertThat(cluster.heartbeat(behind).getCaughtUp()).isTrue();
        assertThat(cluster.heartbeat(behind.setWantsFence(false)).getFenced()).isTrue();
        assertThat(cluster.heartbeat(cluster.beat(1)).getFenced()).isFalse();
    }

    @Test
    void producerIdsGoOutOnceAcrossBrokersAndLeaders() {
        cluster.startKafka(1, 33, 1).startKafka(2, 33, 1);

        assertThat(resultOf(allocate(1, cluster.epochOf(1)))
                        .getProducerIdsAllocated()
                        .getFirst())
                .isZero();
        cluster.failOver();
        assertRefused(allocate(2, cluster.epochOf(1)), Reason.STALE_BROKER_EPOCH);
        assertThat(resultOf(allocate(2, cluster.epochOf(2)))
                        .getProducerIdsAllocated()
                        .getFirst())
                .isEqualTo(1_000);
    }

    @Test
    void aReplicaIsInItsBrokersOnlyDirectoryOrWhereTheBrokerSays() {
        cluster.startKafka(1, 33, 2).startKafka(2, 33, 1).assign("t", 2, 1, 2);
        assertThat(Uuids.toProtos(cluster.first("t").directories()))
                .containsExactly(UNASSIGNED, Cluster.directory(2, 0));

        assertThat(place(Cluster.directory(1, 0), 0, 0, 2))
                .containsExactly(Reason.REASON_UNSPECIFIED, Reason.INVALID_REQUEST, Reason.UNKNOWN_TOPIC_OR_PARTITION);
        cluster.heartbeat(cluster.beat(1).addOfflineDirectories(Cluster.directory(1, 0)));
        cluster.settle();
        assertThat(cluster.partitions()).extracting(Partition::leader).containsExactly(2, 1);

        // The report can come after the failure.
        place(Cluster.directory(1, 0), 1);
        assertThat(cluster.partitions()).extracting(Partition::leader).containsExactly(2, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReplicaThatIsMadeAnewAfterItsDirectoryFailedIsNotElected(boolean fencedFirst) {
        cluster.startKafka(1, 33, 2).startKafka(2, 33, 1).assign("t", 1, 1, 2);
        cluster.configure(ConfigResources.topic("t"), "min.insync.replicas=2");
        place(Cluster.directory(1, 1), 0);
        if (fencedFirst) {
            cluster.evict(1, 2);
        }
        cluster.heartbeat(cluster.beat(1).addOfflineDirectories(Cluster.directory(1, 1)));
        cluster.settle();
        cluster.evict(2);

        cluster.evict(1);
        cluster.askToShutDown(1);
        resultOf(cluster.register(cluster.kafkaRegistration(1, 33, 1).setPreviousEpoch(cluster.epochOf(1))));
        cluster.bringBack(1);
        place(Cluster.directory(1, 0), 0);
        cluster.evict(1);
        cluster.bringBack(1);

        assertThat(cluster.describe("t")).isEqualTo("offline eligible [2]");
    }

    @Test
    void nothingIsLoggedThatKafkasBrokersCouldNotReadOrEnforce() {
        String denial =
                "add_acls { acls { resource_type: TOPIC name: 't' pattern: LITERAL principal: 'User:a' host: '10.0.0.0/8' operation: ALL permission: DENY } }";
        resultOf(cluster.write(denial));
        assertRefused(cluster.register(cluster.kafkaRegistration(1, 25, 1)), Reason.UNSUPPORTED_VERSION);
        resultOf(cluster.write("remove_acls { filters {} }"));
        cluster.startKafka(1, 25, 1);

        assertRefused(cluster.write(denial), Reason.UNSUPPORTED_VERSION);
        assertRefused(cluster.configure(ConfigResources.CLUSTER, "app.a=" + "é".repeat(20_000)), Reason.INVALID_CONFIG);
    }

    @Test
    void aFeatureMovesOnlyWhereEveryBrokerAndTheStoredMetadataCanFollow() {
        cluster.startKafka(1, 27, 1).startKafka(2, 33, 1);
        assertThat(assertRefused(update("metadata.version", 30, false), Reason.INVALID_UPDATE_VERSION))
                .contains("Broker 1");

        cluster.write(Cluster.unregistration(1));
        assertRefused(update("metadata.version", 31, true), Reason.INVALID_UPDATE_VERSION);
        resultOf(update("metadata.version", 31, false));
        assertRefused(update("metadata.version", 30, false), Reason.INVALID_UPDATE_VERSION);
        resultOf(update("metadata.version", 30, true));
        assertRefused(update("metadata.version", 29, true), Reason.INVALID_UPDATE_VERSION);
        assertRefused(update("eligible.leader.replicas.version", 0, true), Reason.INVALID_UPDATE_VERSION);
        assertRefused(update("quorate.version", 0, true), Reason.INVALID_UPDATE_VERSION);
        assertRefused(update("kraft.version", 1, false), Reason.INVALID_UPDATE_VERSION);
        resultOf(update("group.version", 0, true));

        assertThat(cluster.tip.features()).containsEntry("metadata.version", 30).doesNotContainKey("group.version");
    }

    @Test
    void theListOfVotersChangesByOneAtATimeAndNewcomersComeFirst() {
        assertThat(stepsTo(Map.of(1, "a:1", 2, "", 3, "c:1"))).containsExactly("", "1@a:1 3@c:1");
        assertThat(stepsTo(Map.of(1, "", 4, "d:1", 5, "e:1")))
                .containsExactly("1@a:1 3@c:1 4@d:1", "1@a:1 3@c:1 4@d:1 5@e:1", "1@a:1 4@d:1 5@e:1");
        assertThat(stepsTo(Map.of(1, "z:1", 4, "d:1", 5, "e:1"))).containsExactly("1@z:1 4@d:1 5@e:1");
    }

    private List<String> stepsTo(Map<Integer, String> voters) {
        return Stream.generate(() -> KafkaVoters.nextStep(cluster.tip, "CONTROLLER", new TreeMap<>(voters)))
                .takeWhile(Objects::nonNull)
                .limit(10)
                .map(step -> {
                    cluster.append(step);
                    return cluster.tip.standing().kafkaVoters().getVotersList().stream()
                            .map(voter -> voter.getId() + "@" + voter.getAddress())
                            .collect(Collectors.joining(" "));
                })
                .toList();
    }

    private Decision update(String name, int level, boolean downgrade) {
        return cluster.write(
                "update_features { updates { name: '%s' level: %d downgrade: %b } }".formatted(name, level, downgrade));
    }

    private Decision allocate(int id, long epoch) {
        return cluster.write("allocate_producer_ids { broker_id: %d broker_epoch: %d }".formatted(id, epoch));
    }

    private List<Reason> place(Uuid directory, int... partitions) {
        var request = AssignDirectories.newBuilder().setBrokerId(1).setBrokerEpoch(cluster.epochOf(1));
        for (int index : partitions) {
            request.addAssignmentsBuilder()
                    .setTopicId(Uuids.toProto(cluster.tip.topic("t").id()))
                    .setPartition(index)
                    .setDirectory(directory);
        }
        return resultOf(cluster.write(Write.newBuilder().setAssignDirectories(request)))
                .getDirectoriesAssigned()
                .getReasonsList();
    }
}
