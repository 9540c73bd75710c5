package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.TopicDescriptions;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecoveryIT extends ClusterTest {
    @Test
    void aControllerPastTheTrimmedLogAndANewBrokerCatchUpBySnapshot() {
        start(3, "--log-retention-size", "64KiB");
        cluster.startBrokers(1);
        int away = cluster.anyFollower();
        cluster.controller(away).close();
        eventually(() ->
                assertThat(cluster.status().getMembers(away - 1).getReachable()).isFalse());
        // Several chunks' worth.
        for (int i = 0; i < 100; i++) {
            cluster.admin.createTopic(CreateTopic.newBuilder()
                    .setName("topic-" + i)
                    .setPartitions(100)
                    .putConfigs("app.padding", "x".repeat(30_000))
                    .build());
        }

        cluster.startControllers();
        cluster.startBrokers(2);
        ClusterMetadata view = cluster.awaitEverywhere("all topics are there", all -> all.getTopicsCount() == 100);
        TopicDescriptions served = cluster.ask(
                        "topic describe topic-0 --json --quorum", cluster.controllerAddress(away))
                .json(TopicDescriptions.getDefaultInstance());
        assertThat(served.getServedBy()).isEqualTo(away);
        assertThat(served.getTopics(0)).isEqualTo(view.getTopics(0));
        assertThat(cluster.controller(away).stderr()).contains("by snapshot");
        assertThat(cluster.broker(2).stderr()).contains("by snapshot");

        // What it installed is on its disk, and good enough to lead with.
        cluster.controller(away).close();
        cluster.startControllers();
        cluster.ask("quorum transfer " + away).succeeds();
        assertThat(cluster.leader()).isEqualTo(away);
        assertThat(cluster.view().getTopicsList()).isEqualTo(view.getTopicsList());
    }

    @Test
    void writesGoOnThroughAFrozenLeaderAStoppedOneAndATransfer() {
        start(3);
        cluster.startBrokers(1);
        var load = new WriteLoad(cluster);
        load.awaitProgress();

        Command frozen = cluster.controller(cluster.leader());
        frozen.signal("STOP");
        load.awaitProgress();
        cluster.ask("topic create while-frozen").succeeds();
        frozen.signal("CONT");
        cluster.startControllers();

        int target = cluster.anyFollower();
        cluster.ask("quorum transfer " + target).succeeds();
        assertThat(cluster.leader()).isEqualTo(target);
        load.awaitProgress();

        cluster.controller(target).signal("TERM");
        assertThat(cluster.controller(target).succeeds().stderr()).contains("No longer leading");
        load.awaitProgress();
        load.stop();
        load.audit();
        assertThat(cluster.broker(1).stderr()).doesNotContain("fenced");
    }

    @Test
    void aBrokerThatIsToldToStopHandsOverFirst() {
        start(1);
        cluster.startBrokers(1, 2, 3);
        cluster.ask("topic create orders --partitions 30 --replication-factor 3")
                .succeeds();

        cluster.broker(1).signal("TERM");
        cluster.broker(1).succeeds();
        assertThat(List.of(cluster.cacheOf(2), cluster.cacheOf(3))).allMatch(cache -> hasReplaced(cache, 1));

        cluster.startBrokers(1);
        assertThat(cluster.broker(1).stderr()).doesNotContain("Another process");
        cluster.awaitEverywhere("back in sync", ClusterTest::isFullyInSync);
    }

    @Test
    void m4AControllerOnABlankDiskGetsItsVoteBackButNeverByItself() throws IOException {
        start(3);
        cluster.ask("config set cluster app.kept=yes").succeeds();
        int wiped = cluster.anyFollower();
        int leader = cluster.leader();
        cluster.controller(wiped).close();
        cluster.controller(leader).close();
        MoreFiles.deleteRecursively(cluster.dataDir(wiped), RecursiveDeleteOption.ALLOW_INSECURE);
        cluster.startController(wiped);
        eventually(() -> assertThat(cluster.controller(wiped).stderr()).contains("is a learner"));
        cluster.ask("config set cluster app.kept=no --timeout 3s").fails(3, "QUORUM_UNAVAILABLE");

        cluster.startControllers();
        cluster.awaitVoters();
        cluster.ask("quorum transfer " + wiped).succeeds();
        cluster.ask("config set cluster app.moved=yes").succeeds();
        cluster.controller(leader).close();
        assertThat(cluster.ask("config get cluster --json")
                        .json(Configs.getDefaultInstance())
                        .getConfigsMap())
                .containsEntry("app.kept", "yes");
    }
}
