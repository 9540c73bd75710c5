package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.CheckStop;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.PastChange;
import io.quorate.proto.api.PastChanges;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Moves, files, history and checks before a stop, through the command. */
class DayTwoIT extends SharedClusterTest {
    @BeforeAll
    void start() {
        cluster = new Cluster(directory, 3);
        cluster.startControllers();
        cluster.startBrokers(1, 2, 3);
    }

    @Test
    void applyMakesTheFileTrueOnceAndExportGivesItBack() throws IOException {
        Path file = directory.resolve("topics.yaml");
        String yaml =
                "topics:\n  - name: filed\n    partitions: 2\n    replicationFactor: 1\n    configs:\n      retention.ms: '5'\n";
        Files.writeString(file, yaml + "  - name: other\n    configs:\n      retention.ms: soon\n");
        changesNothing(() -> cluster.ask("apply --file", file).fails(1, "INVALID_CONFIG", "line 9"));
        cluster.ask("apply --file", Files.writeString(file, yaml)).succeeds();
        changesNothing(
                () -> assertThat(cluster.ask("apply --file", file).succeeds().stdout())
                        .contains("Nothing to change"));

        String changed = "topics:\n  - name: filed\n    partitions: 3\n    replicationFactor: 2\n    protected: true\n";
        cluster.ask("apply --yes --detach --moves-per-broker 1 --file", Files.writeString(file, changed))
                .succeeds();
        cluster.ask("apply --file", file).succeeds();
        assertThat(cluster.ask("export filed").succeeds().stdout()).isEqualTo(changed);
        Files.writeString(file, "topics: []");
        changesNothing(() -> cluster.ask("apply --prune --yes --file", file).fails(1, "'filed' is protected"));
        cluster.admin.protectTopic("filed", false);
        cluster.ask("apply --prune --yes --file", file).succeeds();
        assertThat(cluster.view().getTopicsList()).isEmpty();
    }

    @Test
    void aDrainOutlastsItsLeaderAndHistoryTellsWhyEachLeaderMoved() {
        long created = cluster.admin
                .createTopic(CreateTopic.newBuilder()
                        .setName("moved")
                        .setPartitions(6)
                        .setReplicationFactor(2)
                        .putConfigs("min.insync.replicas", "2")
                        .build())
                .getOffset();
        TopicInfo atFirst = topic("moved");
        cluster.ask("safe-to-stop broker 1").fails(1, "NOT_SAFE_TO_STOP", "4 partitions would be below");
        cluster.ask("broker drain 1 --detach --yes --moves-per-broker 1").succeeds();
        int killed = cluster.leader();
        cluster.controller(killed).close();
        cluster.ask("plan follow").succeeds();
        assertThat(topic("moved").getPartitionsList())
                .allMatch(partition -> Set.copyOf(partition.getIsrList()).equals(Set.of(2, 3)));
        assertThat(cluster.admin
                        .checkStop(
                                CheckStop.newBuilder().setControllerId(killed).build())
                        .getSafe())
                .isTrue();
        cluster.ask("safe-to-stop controller", cluster.leader()).fails(1, "lose its majority");
        cluster.startControllers();

        cluster.admin.cordonBroker(1, false);
        cluster.ask("rebalance --yes").succeeds();
        assertThat(topic("moved").getPartitionsList())
                .extracting(PartitionInfo::getLeader)
                .containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3);
        cluster.broker(2).close();
        cluster.awaitEverywhere("broker 2 is replaced", view -> ClusterTest.hasReplaced(view, 2));
        cluster.admin.deleteTopic("moved");
        cluster.startBrokers(2);

        List<PastChange> history = cluster.ask("history topic moved --json")
                .json(PastChanges.getDefaultInstance())
                .getChangesList();
        assertThat(history.getFirst().getAfter().getTopic()).isEqualTo(atFirst);
        assertThat(history.getLast().getType()).isEqualTo("TOPIC_DELETED");
        assertThat(history)
                .extracting(PastChange::getWhy)
                .contains("a plan of moves", "its new replicas caught up", "broker 2 lost its connection");
        assertThat(cluster.ask("topic describe moved --json --at", created)
                        .json(TopicDescriptions.getDefaultInstance())
                        .getTopicsList())
                .containsExactly(atFirst);
        assertThat(cluster.ask("history broker 1").succeeds().stdout())
                .contains("BROKER_CORDONED", "BROKER_UNCORDONED");
    }
}
