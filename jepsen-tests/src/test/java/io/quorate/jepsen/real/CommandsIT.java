package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.client.Freshness;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.cli.ElectionResults;
import io.quorate.proto.cli.TopicOutcome;
import io.quorate.proto.cli.TopicOutcomes;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The commands for partitions, ACLs and watches, and the options that all writes share. */
class CommandsIT extends SharedClusterTest {
    @BeforeAll
    void start() {
        // A frozen broker stays live for as long as a test needs it to.
        cluster = new Cluster(directory, 1, "--session-timeout", "10m");
        cluster.startControllers();
        cluster.startBrokers(1, 2);
    }

    @Test
    void aTopicIsPlacedByHandGrownAndDeletedOnCondition() {
        cluster.ask("topic create placed --replica-assignment 2:1,1:2").succeeds();
        long created = topic("placed").getChangedAt();
        long grown = cluster.ask("topic alter placed --partitions 3 --replica-assignment 2:1 --wait --json")
                .json(WriteResult.getDefaultInstance())
                .getOffset();
        assertThat(cluster.cacheOf(2).getOffset()).isGreaterThanOrEqualTo(grown);
        assertThat(cluster.ask("metadata placed --json --at-least", grown, "--broker", cluster.brokerAddress(1))
                        .json(ClusterMetadata.getDefaultInstance())
                        .getTopics(0)
                        .getPartitionsList())
                .extracting(PartitionInfo::getReplicasList)
                .containsExactly(List.of(2, 1), List.of(1, 2), List.of(2, 1));

        changesNothing(() -> {
            assertThat(cluster.ask("topic delete placed --dry-run").succeeds().stdout())
                    .contains(topic("placed").getId(), "Would delete topic placed");
            cluster.ask("topic delete placed --yes --if-changed-at", created).fails(1, "TOPIC_CHANGED");
        });
        assertThat(cluster.ask("topic delete placed --yes --json --if-changed-at", grown)
                        .json(TopicOutcomes.getDefaultInstance())
                        .getResultsList())
                .extracting(TopicOutcome::getName, TopicOutcome::getDone)
                .containsExactly(tuple("placed", true));
    }

    @Test
    void aListIsEditedByItemAndShownAmongTheInheritedValues() {
        long created = create("listed", 1);
        cluster.ask("config append topic listed cleanup.policy=compact --if-changed-at", created)
                .succeeds();
        changesNothing(() -> cluster.ask("config unset topic listed cleanup.policy --if-changed-at", created)
                .fails(1, "TOPIC_CHANGED"));
        cluster.ask("config subtract topic listed cleanup.policy=delete").succeeds();
        assertThat(rows(cluster.ask("config get topic listed --effective")))
                .contains("cleanup.policy compact TOPIC", "retention.ms 604800000 DEFAULT");
    }

    @Test
    void aWaitThatRunsOutStillShowsTheWrite() {
        cluster.broker(2).signal("STOP");
        try {
            Command write = cluster.ask("topic create waited --wait --timeout 3s");
            write.fails(4, "WAIT_TIMED_OUT");
            assertThat(write.stdout())
                    .contains(
                            "Created topic waited", "offset " + topic("waited").getChangedAt());
        } finally {
            cluster.broker(2).signal("CONT");
        }
    }

    @Test
    void aPartitionReturnsToItsPreferredLeader() {
        create("preferred", 1, 2);
        assertThat(rows(cluster.ask("partition reassign preferred 0 --replicas 2,1 --yes")))
                .startsWith("BEFORE REPLICAS", "1,2 2,1");
        cluster.ask("partition elect preferred").succeeds();
        assertThat(topic("preferred").getPartitions(0).getLeader()).isEqualTo(2);
    }

    @Test
    void aPartitionIsRescuedFromABrokerThatIsGoneForGood() {
        cluster.startBrokers(3);
        create("stranded", 3);
        cluster.broker(3).signal("TERM");
        cluster.broker(3).succeeds();

        Replicas target = Replicas.newBuilder().addBrokers(2).build();
        cluster.admin.reassign(ReassignPartition.newBuilder()
                .setTopic("stranded")
                .setTarget(target)
                .build());
        cluster.ask("partition reassign stranded 0 --cancel --yes").succeeds();
        assertThat(topic("stranded").getPartitions(0).getReplicasList()).containsExactly(3);

        cluster.ask("partition reassign stranded 0 --replicas 1 --yes").succeeds();
        assertThat(rows(cluster.ask("partition list --offline")))
                .startsWith("TOPIC PARTITION LEADER EPOCH REPLICAS ISR ELIGIBLE ADDING REMOVING")
                .anyMatch(row -> row.matches("stranded 0 none \\d+ 1,3 - 3 1 3"));
        changesNothing(() -> cluster.ask("partition elect stranded").fails(1, "PREFERRED_LEADER_NOT_AVAILABLE"));
        assertThat(cluster.ask("partition elect --unclean --yes --json")
                        .json(ElectionResults.getDefaultInstance())
                        .getResultsList())
                .extracting(ElectionResults.Item::getTopic, ElectionResults.Item::getLeader)
                .containsExactly(tuple("stranded", 1));

        cluster.ask("broker unregister 3 --force --yes").succeeds();
        assertThat(cluster.view().getBrokersList())
                .extracting(BrokerInfo::getId)
                .containsExactly(1, 2);
    }

    @Test
    void anAclIsRemovedByTheOptionsThatAddedIt() {
        String who = "--principal User:ann --topic pay --prefix --host 10.0.0.0/8";
        cluster.ask("acl add --operation read,describe-configs " + who).succeeds();
        cluster.ask("acl add --operation read --principal User:ann --group pay --deny")
                .succeeds();
        cluster.ask("acl remove --operation read --yes " + who).succeeds();
        assertThat(rows(cluster.ask("acl list --topic payments")))
                .hasSize(3)
                .contains("TOPIC pay PREFIXED User:ann 10.0.0.0/8 DESCRIBE_CONFIGS ALLOW");
        assertThat(cluster.admin
                        .listAcls(AclFilter.getDefaultInstance(), Freshness.LINEARIZABLE)
                        .getAclsList())
                .extracting(Acl::getResourceType, Acl::getPermission)
                .containsExactly(
                        tuple(Acl.ResourceType.TOPIC, Acl.Permission.ALLOW),
                        tuple(Acl.ResourceType.GROUP, Acl.Permission.DENY));
    }

    @Test
    void aWatchPrintsALineForEachChangeUntilItIsStopped() {
        long created = create("watched", 1);
        Command forScripts = cluster.ask("watch --json --topic watched --type topic-deleted --from", created - 1);
        Command forPeople = cluster.ask("watch --image --topic watched");
        eventually(() -> assertThat(forPeople.stdout()).contains("TOPIC_CREATED"));
        create("unwatched", 1);
        cluster.admin.alterConfigs(AlterConfigs.newBuilder()
                .setResource(ConfigResources.topic("watched"))
                .addEdits(ConfigEdit.newBuilder().setKey("app.note").setValue("two\nlines"))
                .build());
        long deleted = cluster.admin.deleteTopic("watched").getOffset();

        for (Command watch : List.of(forScripts, forPeople)) {
            eventually(() -> assertThat(watch.stdout()).contains("TOPIC_DELETED"));
            watch.signal("TERM");
        }
        assertThat(rows(forScripts))
                .singleElement()
                .asString()
                .startsWith("{\"offset\":\"" + deleted + "\",\"type\":\"TOPIC_DELETED\",\"topic\":\"watched\"");
        assertThat(rows(forPeople))
                .satisfiesExactly(
                        row -> assertThat(row).contains("IMAGE all that exists, in 1 change"),
                        row -> assertThat(row).contains("TOPIC_CREATED watched: 1 partition"),
                        row -> assertThat(row).endsWith("CONFIG_CHANGED topic watched: app.note=two\\nlines"),
                        row -> assertThat(row).startsWith(deleted + " TOPIC_DELETED watched"));
    }

    @Test
    void aWatchEndsWellWhenItsReaderLeaves() {
        Command pipeline = cluster.runProgram(
                "bash",
                "-c",
                "set -o pipefail; \"$@\" | head -n 1",
                "-",
                Command.LAUNCHER,
                "watch",
                "--quorum",
                cluster.quorum());
        // Only a write can show that the pipe has closed.
        eventually(() -> {
            create("piped", 1);
            cluster.admin.deleteTopic("piped");
            assertThat(pipeline.isRunning()).isFalse();
        });
        assertThat(rows(pipeline)).singleElement().asString().contains("piped");
    }

    @Test
    void aWatchThatFailsSaysWhereToResume() {
        long ahead = cluster.status().getOffset() + 1000;
        cluster.ask("watch --timeout 1s --from", ahead).fails(3, "QUORUM_UNAVAILABLE", "Resume with --from " + ahead);
    }

    @Test
    void badInputGetsAReasonAndARemedyAndChangesNothing() {
        create("kept", 1);
        changesNothing(() -> {
            cluster.ask("topic alter kept --partitions 1").fails(1, "INVALID_PARTITIONS");
            cluster.ask("topic alter kept --partitions 2000000000").fails(1, "POLICY_VIOLATION");
            cluster.ask("partition reassign kept 0 --replicas 1,9 --yes").fails(1, "INVALID_REPLICA_ASSIGNMENT");
            cluster.ask("broker unregister 9 --yes").fails(1, "BROKER_ID_NOT_REGISTERED");
            cluster.ask("acl add --principal ann --operation read --cluster").fails(1, "INVALID_REQUEST", "User:");
            Command plan = cluster.ask("topic create kept planned --dry-run");
            plan.fails(4, "TOPIC_ALREADY_EXISTS");
            assertThat(plan.stdout()).contains("Would create topic planned");
        });
    }

    /** Creates a topic of one partition on those brokers, and returns the offset. */
    @CanIgnoreReturnValue
    private long create(String name, Integer... brokers) {
        CreateTopic topic = CreateTopic.newBuilder()
                .setName(name)
                .addAssignments(Replicas.newBuilder().addAllBrokers(List.of(brokers)))
                .build();
        return cluster.admin.createTopic(topic).getOffset();
    }

    private static List<String> rows(Command command) {
        return command.succeeds()
                .stdout()
                .lines()
                .map(line -> line.replaceAll(" +", " "))
                .toList();
    }
}
