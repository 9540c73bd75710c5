package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import io.quorate.client.Freshness;
import io.quorate.jepsen.chaos.Network;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.PartitionInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults under a producer with {@code acks=all}. A long form: no build runs it unasked. */
class KafkaFaults {
    @TempDir
    Path directory;

    private KafkaCluster cluster;
    private MessageLoad load;

    @BeforeEach
    void start() throws Exception {
        cluster = new KafkaCluster(directory);
        cluster.startBrokers(KafkaCluster.BROKERS);
        cluster.createTopic("orders", 6);
        load = new MessageLoad(cluster, "orders");
        load.awaitProgress();
    }

    @AfterEach
    void nothingIsLost() throws InterruptedException {
        try {
            load.awaitProgress();
            load.assertEachAcknowledgedMessageIsThereOnce();
            cluster.assertNoBrokerLoggedAFault();
        } finally {
            load.close();
            cluster.close();
        }
    }

    @Test
    void nodesDieAndReturn() throws Exception {
        Cluster quorum = cluster.quorum;
        quorum.controllerIds().forEach(id -> quorum.controller(id).close());
        load.awaitProgress();
        quorum.startControllers();

        int leader = quorum.leader();
        Network.Cut cut = cluster.isolate(leader);
        cluster.createTopic("while-cut-off", 1);
        assertThat(quorum.leader()).isNotEqualTo(leader);
        assertThat(quorum.view().getBrokersList()).allMatch(broker -> broker.getState() == BrokerInfo.State.ACTIVE);
        cut.close();

        // Like any new broker, it starts from a snapshot.
        cluster.startBrokers(List.of(104));
        cluster.admin
                .alterPartitionReassignments(Map.of(
                        new TopicPartition("orders", 0),
                        Optional.of(new NewPartitionReassignment(List.of(104, 101, 102)))))
                .all()
                .get();
        cluster.awaitAllInSync();

        for (int id : KafkaCluster.BROKERS) {
            if (id == KafkaCluster.BROKERS.get(0)) {
                cluster.broker(id).signal("TERM");
                cluster.broker(id).exitStatus();
                assertThat(quorum.view().getBrokers(0).getState()).isEqualTo(BrokerInfo.State.FENCED);
            } else {
                cluster.broker(id).close();
            }
            cluster.startBrokers(List.of(id));
            cluster.awaitAllInSync();
            load.awaitProgress();
        }
    }

    @Test
    void controllersAreReplacedAndADiskFails() throws Exception {
        Cluster quorum = cluster.quorum;
        String change = "quorum change --yes --timeout 1m --remove 1 --remove 2 --add " + quorum.join(4) + " --add "
                + quorum.join(5);
        Command all = quorum.ask(change + " --remove 3 --add " + quorum.join(6));
        assertThat(all.exitStatus()).isEqualTo(1);
        assertThat(all.stderr()).contains("would know none of the voters");
        quorum.forget(6);

        assertThat(quorum.ask(change).succeeds().stdout())
                .contains("bootstrap.servers=" + cluster.listener(3) + "," + cluster.listener(4));
        List.of(1, 2).forEach(quorum::forget);
        quorum.ask("quorum transfer 5").succeeds();
        cluster.createTopic("afterwards", 1);

        // The broker finds out when it next writes a checkpoint there.
        Path disk = cluster.logDirectory(103, 1);
        Files.move(disk, directory.resolve("failed"));
        Files.createFile(disk);
        Cluster.eventually(() -> {
            List<PartitionInfo> partitions = quorum.admin
                    .describeTopics(List.of("orders"), Freshness.LINEARIZABLE)
                    .getTopics(0)
                    .getPartitionsList();
            assertThat(partitions).allMatch(partition -> partition.getIsrList().contains(partition.getLeader()));
            assertThat(partitions)
                    .filteredOn(partition -> partition.getIsrList().contains(103))
                    .hasSize(3);
        });
    }

    @Test
    void aThrottledDrainMovesTheMessagesAndAProtectedTopicStays() throws Exception {
        Cluster quorum = cluster.quorum;
        cluster.startBrokers(List.of(104));
        quorum.ask("broker drain 101 --yes --throttle 1MB --moves-per-broker 2").succeeds();
        assertThat(quorum.view().getTopics(0).getPartitionsList())
                .allMatch(partition -> Set.copyOf(partition.getIsrList()).equals(Set.of(102, 103, 104)));
        assertThat(quorum.view().getTopics(0).getConfigsMap()).containsOnlyKeys("min.insync.replicas");
        // So some messages are read back from the copies.
        assertThat(quorum.view().getTopics(0).getPartitionsList()).anyMatch(partition -> partition.getLeader() == 104);

        quorum.ask("topic protect orders").succeeds();
        assertThatThrownBy(() ->
                        cluster.admin.deleteTopics(List.of("orders")).all().get())
                .hasMessageContaining("is protected");
    }

    @Test
    void theQuorumIsRestoredFromABackup() throws Exception {
        Cluster quorum = cluster.quorum;
        Path backup = directory.resolve("backup");
        quorum.ask("backup save", backup).succeeds();
        cluster.createTopic("forgotten", 1);
        for (int id : quorum.controllerIds()) {
            quorum.controller(id).close();
            MoreFiles.deleteRecursively(quorum.dataDir(id));
            quorum.run(
                            "backup",
                            "restore",
                            backup,
                            "--id",
                            id,
                            "--voters",
                            quorum.voters(),
                            "--data-dir",
                            quorum.dataDir(id))
                    .succeeds();
        }
        quorum.startControllers();

        for (int id : KafkaCluster.BROKERS) {
            cluster.broker(id).close();
            MoreFiles.deleteRecursively(cluster.logDirectory(id, 0).resolve("__cluster_metadata-0"));
        }
        cluster.startBrokers(KafkaCluster.BROKERS);

        cluster.awaitAllInSync();
        assertThat(cluster.logDirectory(101, 0)).isDirectoryContaining("glob:**/forgotten-0*-stray");
    }
}
