package io.quorate.jepsen.real;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.client.Freshness;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.TopicInfo;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Stock Kafka brokers on a quorum. {@link KafkaFaults} and {@link KafkaTools} are the long forms. */
@Timeout(180)
class KafkaIT {
    @TempDir
    static Path directory;

    private static KafkaCluster cluster;

    @BeforeAll
    static void start() {
        cluster = new KafkaCluster(directory);
        cluster.startBrokers(KafkaCluster.BROKERS);
    }

    @AfterEach
    void noBrokerLoggedAFault() {
        cluster.assertNoBrokerLoggedAFault();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aGroupReadsWhatTransactionsCommittedAndKeepsItsOffsetsOnTheBrokers() throws Exception {
        cluster.createTopic("payments", 1);
        try (var producer = cluster.producer("transactional.id", "till");
                var consumer = cluster.consumer(
                        "group.id",
                        "auditors",
                        "group.protocol",
                        "consumer",
                        "isolation.level",
                        "read_committed",
                        "enable.auto.commit",
                        false)) {
            producer.initTransactions();
            for (String payment : List.of("aborted", "first", "second")) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>("payments", payment)).get();
                if (payment.equals("aborted")) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }
            consumer.subscribe(List.of("payments"));
            List<String> read = new ArrayList<>();
            Cluster.eventually(() -> {
                consumer.poll(Duration.ofMillis(200)).forEach(message -> read.add(message.value()));
                assertThat(read).containsExactly("first", "second");
            });
            consumer.commitSync();
        }

        assertThat(cluster.admin
                        .listConsumerGroupOffsets("auditors")
                        .partitionsToOffsetAndMetadata()
                        .get())
                .containsOnlyKeys(new TopicPartition("payments", 0));
        assertThat(cluster.quorum.view().getTopicsList())
                .extracting(TopicInfo::getName)
                .contains("__consumer_offsets", "__transaction_state");
        assertThat(cluster.quorum
                        .admin
                        .takeBackup(Freshness.LINEARIZABLE)
                        .toByteString()
                        .toString(ISO_8859_1))
                .contains("payments")
                .doesNotContain("auditors");
    }

    @Test
    void brokersActOnAConfigAndAnAclFromTheCommand() throws Exception {
        cluster.createTopic("secrets", 1);

        cluster.quorum.ask("config set topic secrets retention.ms=12345").succeeds();
        cluster.quorum
                .ask("acl add --principal User:ANONYMOUS --operation describe_configs --topic secrets")
                .succeeds();
        cluster.quorum.admin.awaitBrokers(cluster.quorum.status().getOffset());

        var topic = new ConfigResource(ConfigResource.Type.TOPIC, "secrets");
        assertThat(cluster.admin
                        .describeConfigs(List.of(topic))
                        .all()
                        .get()
                        .get(topic)
                        .get("retention.ms")
                        .value())
                .isEqualTo("12345");
        try (var producer = cluster.producer()) {
            assertThatThrownBy(() ->
                            producer.send(new ProducerRecord<>("secrets", "x")).get())
                    .hasCauseInstanceOf(TopicAuthorizationException.class);
        }
    }

    @Test
    void brokersReplayQuotasAndCredentials() throws Exception {
        var alice = new ClientQuotaEntity(Map.of("user", "alice"));
        var credential = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 8192);

        cluster.admin
                .alterClientQuotas(List.of(new ClientQuotaAlteration(
                        alice, List.of(new ClientQuotaAlteration.Op("producer_byte_rate", 1024.0)))))
                .all()
                .get();
        cluster.admin
                .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion("alice", credential, "pencil")))
                .all()
                .get();
        cluster.quorum.admin.awaitBrokers(cluster.quorum.status().getOffset());

        assertThat(cluster.admin
                        .describeClientQuotas(ClientQuotaFilter.all())
                        .entities()
                        .get())
                .isEqualTo(Map.of(alice, Map.of("producer_byte_rate", 1024.0)));
        assertThat(cluster.admin
                        .describeUserScramCredentials()
                        .all()
                        .get()
                        .get("alice")
                        .credentialInfos())
                .containsExactly(credential);
    }

    @Test
    void aBrokerThatHoldsNoDataIsRefused() {
        cluster.quorum.ask("run broker --id 9 --listen " + Ports.next()).fails(2, "brokers are Kafka's");
    }

    @Test
    void noMessageIsLostWithTheLeadingControllerOrInAReassignment() throws Exception {
        cluster.createTopic("orders", 3);
        try (var load = new MessageLoad(cluster, "orders")) {
            load.awaitProgress();
            int leader = cluster.quorum.leader();
            cluster.quorum.controller(leader).close();

            for (List<Integer> replicas : List.of(List.of(101, 102), List.of(103, 102))) {
                cluster.admin
                        .alterPartitionReassignments(Map.of(
                                new TopicPartition("orders", 0), Optional.of(new NewPartitionReassignment(replicas))))
                        .all()
                        .get();
                Cluster.eventually(() -> assertThat(cluster.admin
                                .listPartitionReassignments()
                                .reassignments()
                                .get())
                        .isEmpty());
            }
            cluster.quorum.startControllers();
            load.awaitProgress();

            load.assertEachAcknowledgedMessageIsThereOnce();
        }
        assertThat(cluster.quorum.view().getBrokersList())
                .allMatch(broker -> broker.getState() == BrokerInfo.State.ACTIVE);
    }
}
