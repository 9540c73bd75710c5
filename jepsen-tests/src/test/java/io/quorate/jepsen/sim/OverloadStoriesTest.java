package io.quorate.jepsen.sim;

import static io.quorate.jepsen.sim.StoryCluster.CALL_LIMITS;
import static io.quorate.jepsen.sim.StoryCluster.ELECTION_MS;
import static io.quorate.jepsen.sim.StoryCluster.SESSION_MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.AdminGrpc;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.CreateTopicsRequest;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Requests;
import io.quorate.proto.api.Write;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.state.LogView;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More work than a quorum can take, and followers that fall behind it. The ids are those of docs/faults.md. */
class OverloadStoriesTest {
    private static final int LOG_BYTES = 10_000;

    private StoryCluster cluster;

    @Test
    void o1_aRequestForOverAMillionPartitionsIsRefusedBeforeAnyIsMade() {
        cluster = new StoryCluster();
        SimController leader = cluster.leader();
        long lastIndex = leader.node.raft().log().lastIndex();
        var many = CreateTopicsRequest.newBuilder();
        for (int i = 0; i <= 100; i++) {
            many.addTopicsBuilder().setName("t" + i).setPartitions(10_000);
        }
        var call = new Tap<>(leader, AdminGrpc.getCreateTopicsMethod());
        call.say(many.build());
        Reply single = cluster.await(cluster.submit(topicOf(1_000_000)));

        assertThat(call.closed.getDescription()).contains("1010000 partitions");
        assertThat(single.getFailure().getReason()).isEqualTo(Reason.POLICY_VIOLATION);
        assertThat(cluster.leader()).isSameAs(leader);
        assertThat(leader.node.raft().log().lastIndex()).isEqualTo(lastIndex);
    }

    @ParameterizedTest
    @ValueSource(ints = {LOG_BYTES, 1 << 30})
    void o1_theLargestTopicIsReplicatedAndReloadedWithOrWithoutASnapshot(int logBytes) {
        cluster = new StoryCluster(logBytes);
        SimController leader = cluster.leader();
        cluster.write(topicOf(10_000));
        cluster.world.runFor(2 * ELECTION_MS);
        assertThat(cluster.leader()).isSameAs(leader);

        SimController follower = cluster.follower();
        follower.crash(false);
        follower.start();
        assertThat(follower.node.raft().log().snapshots().isEmpty()).isEqualTo(logBytes > LOG_BYTES);
        assertThat(follower.node.state().image().topic("large").partitionCount())
                .isEqualTo(10_000);
    }

    @Test
    void o2_aFloodThatOutlastsTheSessionTimeoutFencesOnlyTheBrokerThatDied() {
        cluster = new StoryCluster();
        SimController leader = cluster.leader();
        long before = cluster.log.lastOffset();
        var flood = new Tap<>(leader, QuorumGrpc.getPipelineMethod());
        cluster.brokers.get(2).crash(true);

        // The disks take a little at a time, and the queue is filled again before each heartbeat can arrive.
        for (int ms = 0; ms < 3 * SESSION_MS; ms++) {
            boolean hung = ms % ELECTION_MS > 50;
            cluster.controllers.forEach(controller -> controller.logWriter.hung = hung);
            send(flood, CALL_LIMITS.calls() + 1 - leader.node.vitals().queuedWrites(), 3000);
            cluster.world.runFor(1);
        }

        assertThat(reasonsOn(flood)).containsOnly(Reason.REASON_UNSPECIFIED, Reason.BUSY);
        assertThat(cluster.leader()).isSameAs(leader);
        assertThat(cluster.fencedSince(before)).containsExactly(3);
    }

    @Test
    void o3_leadersThatCannotCommitHoldABoundedBacklogAcrossTermsAndThenRecover() {
        cluster = new StoryCluster();
        for (int term = 0; term < 4; term++) {
            SimController leader = cluster.leader();
            cluster.controllers.forEach(controller -> controller.logWriter.hung = true);
            var flood = new Tap<>(leader, QuorumGrpc.getPipelineMethod());
            for (int round = 0; round < 60; round++) {
                send(flood, 10, 1000);
                cluster.world.runFor(5);
                assertThat(cluster.controllers)
                        .allMatch(node -> node.node.raft().log().backlogBytes() < CALL_LIMITS.backlogBytes() + 11_000);
            }
            assertThat(reasonsOn(flood)).containsOnly(Reason.BUSY);

            cluster.deafen(leader);
            cluster.until(() -> !leader.leads());
            cluster.controllers.forEach(SimController::recover);
            cluster.awaitSuccessorOf(leader);
            cluster.network.heal();
            cluster.write(cluster.padding(1));
        }

        cluster.world.runFor(4 * ELECTION_MS);
        var calm = new Tap<>(cluster.leader(), QuorumGrpc.getPipelineMethod());
        send(calm, CALL_LIMITS.calls(), 1000);
        cluster.until(() -> reasonsOn(calm).count() == CALL_LIMITS.calls());
        assertThat(reasonsOn(calm)).containsOnly(Reason.REASON_UNSPECIFIED);
    }

    @Test
    void q3a_aReadOnANodeThatIsInstallingASnapshotFailsAtOnceAndMayBeRetried() {
        SimController behind = stallAnInstall();

        Supplier<Reply> read = cluster.ask(behind, FailoverStoriesTest.listing(Read.newBuilder()));
        cluster.within(1, () -> read.get() != null);

        Failure failure = read.get().getFailure();
        assertThat(failure.getReason()).isEqualTo(Reason.QUORUM_UNAVAILABLE);
        assertThat(failure.getMessage()).contains("by snapshot");
    }

    @Test
    void s3_aSlowInstallUnderSteadyWritesEndsInReplicationAndTheLeadersLogStaysBounded() {
        SimController behind = stallAnInstall();
        SimController leader = cluster.leader();
        int trims = leader.store.trims();

        writeSteadily(100);
        assertThat(leader.store.trims()).isGreaterThan(trims);
        behind.recover();
        writeSteadily(100);
        int installs = behind.store.installs();
        writeSteadily(100);

        assertThat(behind.store.installs()).isEqualTo(installs).isBetween(1, 2);
        cluster.awaitCaughtUp();
    }

    private static Request topicOf(int partitions) {
        return StoryCluster.request(Write.newBuilder()
                .setCreateTopic(CreateTopic.newBuilder()
                        .setName("large")
                        .setPartitions(partitions)
                        .setReplicationFactor(3)));
    }

    private void writeSteadily(int writes) {
        for (int i = 0; i < writes; i++) {
            cluster.write(cluster.padding(500));
            cluster.world.runFor(10);
            LogView log = cluster.leader().node.raft().log();
            assertThat(log.entries(log.startIndex() + 1, log.lastIndex(), Integer.MAX_VALUE).stream()
                            .mapToInt(Entry::getSerializedSize)
                            .sum())
                    .isLessThan(3 * LOG_BYTES);
        }
    }

    /** Returns a follower whose disk has hung on the leader's snapshot. */
    private SimController stallAnInstall() {
        cluster = new StoryCluster(LOG_BYTES);
        SimController behind = cluster.follower();
        behind.crash(false);
        writeSteadily(100);
        behind.start();
        cluster.onFirst(PeerMessage::hasSnapshotPart, () -> behind.logWriter.hung = true);
        cluster.until(() -> behind.node.raft().isReceivingSnapshot()
                || behind.node.raft().log().isInstalling());
        return behind;
    }

    private void send(Tap<Requests, Replies> tap, int writes, int bytes) {
        var requests = Requests.newBuilder();
        for (int i = 0; i < writes; i++) {
            requests.addRequests(cluster.padding(bytes));
        }
        tap.say(requests.build());
    }

    private static Stream<Reason> reasonsOn(Tap<Requests, Replies> tap) {
        return tap.heard.stream()
                .flatMap(replies -> replies.getRepliesList().stream())
                .map(reply -> reply.getFailure().getReason());
    }
}
