package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka's own tools, through the brokers and straight to the controllers. A long form: no build runs it unasked. */
class KafkaTools {
    @TempDir
    Path directory;

    private KafkaCluster cluster;

    @Test
    void theyManageTheCluster() throws IOException {
        try (var started = new KafkaCluster(directory)) {
            cluster = started;
            cluster.startBrokers(KafkaCluster.BROKERS);

            tool("TopicCommand --create --topic t --replica-assignment 101:102");
            tool("TopicCommand --alter --topic t --partitions 2");
            tool("ConfigCommand --alter --topic t --add-config retention.ms=7777");
            tool("ConfigCommand --alter --group g --add-config share.isolation.level=read_committed");
            assertThat(tool("TopicCommand --describe --topic t")).contains("PartitionCount: 2", "retention.ms=7777");
            assertThat(direct("ConfigCommand --describe --entity-type brokers --entity-default"))
                    .contains("min.insync.replicas=1");

            tool("AclCommand --add --allow-principal User:alice --operation Read --group g");
            assertThat(direct("AclCommand --list")).contains("User:alice");
            direct("AclCommand --remove --force --group g");
            assertThat(tool("AclCommand --list")).doesNotContain("User:alice");

            Path plan = Files.writeString(
                    directory.resolve("plan.json"),
                    "{\"version\":1,\"partitions\":[{\"topic\":\"t\",\"partition\":0,\"replicas\":[103,101]}]}");
            String reassign = "reassign.ReassignPartitionsCommand --reassignment-json-file " + plan;
            tool(reassign + " --execute --throttle 1000000");
            cluster.awaitAllInSync();
            assertThat(tool(reassign + " --verify")).contains("is completed");
            assertThat(tool("LeaderElectionCommand --election-type preferred --all-topic-partitions"))
                    .contains("t-0");

            direct("FeatureCommand downgrade --feature transaction.version=1");
            assertThat(tool("FeatureCommand describe"))
                    .containsPattern("transaction.version.*FinalizedVersionLevel: 1")
                    .containsPattern("metadata.version.*FinalizedVersionLevel: 4.4");
            assertThat(direct("MetadataQuorumCommand describe --status"))
                    .containsPattern("LeaderId: +" + cluster.quorum.leader());
            assertThat(tool("MetadataQuorumCommand describe --replication")).contains("Leader", "Follower", "Observer");

            tool("TopicCommand --delete --topic t");
            assertThat(cluster.quorum.view().getTopicsList()).isEmpty();
            cluster.assertNoBrokerLoggedAFault();
        }
    }

    private String tool(String words) {
        return run(words, "--bootstrap-server", cluster.bootstrapServers());
    }

    private String direct(String words) {
        return run(words, "--bootstrap-controller", cluster.controllers());
    }

    private String run(String words, String option, String addresses) {
        var arguments = new ArrayList<>(Splitter.on(' ').splitToList(words));
        String name = arguments.remove(0);
        arguments.addAll(0, List.of(option, addresses));
        String mainClass = "org.apache.kafka.tools." + name;
        return KafkaCluster.java(directory, mainClass, arguments.toArray())
                .succeeds()
                .stdout();
    }
}
