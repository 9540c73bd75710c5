package io.quorate.jepsen.sim;

import static io.quorate.jepsen.sim.StoryCluster.ELECTION_MS;
import static io.quorate.jepsen.sim.StoryCluster.SESSION_MS;
import static io.quorate.jepsen.sim.StoryCluster.creation;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.History;
import io.quorate.proto.api.ListTopics;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Cause;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.transport.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What callers and brokers see while controllers fail. The ids are those of docs/faults.md. */
class FailoverStoriesTest {
    private StoryCluster cluster = new StoryCluster();
    private final SimController first = cluster.leader();

    @Test
    void r3_aRepeatOfAnInheritedCreationIsRefusedOnlyOnceThatHasCommitted() {
        cluster.deafen(first);
        cluster.ask(first, creation("orders"));
        cluster.world.runFor(ELECTION_MS / 2);
        first.crash(false);
        cluster.onFirst(
                PeerMessage::hasAppend,
                () -> cluster.others(first).forEach(survivor -> survivor.logWriter.hung = true));
        cluster.awaitSuccessorOf(first);

        Supplier<Reply> repeat = cluster.ask(cluster.leader(), creation("orders"));
        cluster.world.runFor(ELECTION_MS);
        assertThat(cluster.image().topic("orders")).isNull();
        assertThat(repeat.get()).isNull();

        cluster.others(first).forEach(SimController::recover);
        assertThat(reasonOf(repeat)).isEqualTo(Reason.TOPIC_ALREADY_EXISTS);
    }

    @Test
    void r4_aDeposedLeaderCallsUnknownTheWriteThatItsSuccessorCommits() {
        cluster.deafen(first);

        assertThat(reasonOf(cluster.ask(first, creation("orders")))).isEqualTo(Reason.OUTCOME_UNKNOWN);
        cluster.until(() -> cluster.image().topic("orders") != null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void r4_aClientReportsSuccessIfItReachesTheSuccessorAndOtherwiseDoubt(boolean reachesIt) {
        cluster.deafen(first);
        if (!reachesIt) {
            cluster.others(first).forEach(other -> cluster.network.cut("client", other.name));
        }

        assertThat(reasonOf(cluster.submit(creation("orders"))))
                .isEqualTo(reachesIt ? Reason.REASON_UNSPECIFIED : Reason.OUTCOME_UNKNOWN);
        assertThat(cluster.image().topic("orders")).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void c6_aLeaderNeverShowsWhatItDecidedInVainAndHasForgottenItWhenElectedAgain(boolean afterRaftsOwnEntry) {
        if (afterRaftsOwnEntry) {
            cluster.transferTo(cluster.follower());
            cluster.world.runFor(ELECTION_MS);
        }
        assertThat(cluster.log.entry(cluster.log.lastIndex()).hasData()).isNotEqualTo(afterRaftsOwnEntry);
        SimController leader = cluster.leader();
        cluster.isolate(leader);
        cluster.network.blackhole(leader.name);
        Supplier<Reply> lost = cluster.ask(leader, creation("orders"));
        cluster.until(() -> leader.node.raft().log().lastIndex() > cluster.log.lastIndex());

        Supplier<Reply> repeat = cluster.ask(leader, creation("orders"));
        Supplier<Reply> linearizable = cluster.ask(leader, listing(Read.newBuilder()));
        assertListsNothing(cluster.ask(leader, listing(Read.newBuilder().setStale(true))));
        assertThat(reasonOf(linearizable)).isEqualTo(Reason.QUORUM_UNAVAILABLE);
        assertThat(reasonOf(repeat)).isEqualTo(Reason.QUORUM_UNAVAILABLE);
        assertThat(reasonOf(lost)).isEqualTo(Reason.OUTCOME_UNKNOWN);

        cluster.awaitSuccessorOf(leader);
        cluster.network.heal();
        cluster.world.runFor(10 * ELECTION_MS);
        cluster.transferTo(leader);
        assertListsNothing(cluster.ask(leader, listing(Read.newBuilder())));
        cluster.succeed(cluster.ask(leader, creation("orders")));
        assertThat(leader.node.state().image()).isEqualTo(cluster.image());
    }

    @Test
    void c3_aBrokerThatDiesWithTheLeaderIsFencedOneTimeoutAfterTheElectionAndNoOtherIs() {
        long before = cluster.log.lastOffset();
        first.crash(true);
        cluster.brokers.get(2).crash(true);
        cluster.awaitSuccessorOf(first);

        cluster.world.runFor(SESSION_MS - 1);
        assertThat(cluster.fencedSince(before)).isEmpty();
        cluster.within(ELECTION_MS, () -> cluster.image().broker(3).fenced());
        cluster.world.runFor(2 * SESSION_MS);
        assertThat(cluster.fencedSince(before)).containsExactly(3);
    }

    @Test
    void d1_aLeaderWhoseDiskHangsIsReplacedAndFencesNobodyThenOrOnWaking() {
        long before = cluster.log.lastOffset();
        first.logWriter.hung = true;
        for (long endMs = cluster.world.nowMs() + 4 * SESSION_MS; cluster.world.nowMs() < endMs; ) {
            Supplier<Reply> write = cluster.submit(cluster.padding(1));
            cluster.within(6 * ELECTION_MS, () -> write.get() != null);
            cluster.succeed(write);
            cluster.world.runFor(ELECTION_MS / 2);
        }
        assertThat(first.leads()).isFalse();

        first.recover();
        cluster.world.runFor(2 * SESSION_MS);
        cluster.awaitCaughtUp();
        assertThat(cluster.fencedSince(before)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void d2_aFailedSyncCountsForNothingAndStopsItsControllerAlone(boolean reachesTheDisk) {
        SimController failing = cluster.follower();
        SimController away = cluster.others(first).get(1);
        away.crash(false);
        failing.store.failNextWrite(reachesTheDisk);
        Supplier<Reply> write = cluster.ask(first, creation("orders"));
        assertThat(reasonOf(write)).isEqualTo(Reason.OUTCOME_UNKNOWN);
        assertThat(failing.isUp()).isFalse();
        assertThat(cluster.image().topic("orders")).isNull();

        away.start();
        cluster.write(creation("meanwhile"));
        failing.start();
        cluster.awaitCaughtUp();
    }

    @Test
    void e5a_transfersUnderWriteLoadEachTakeOneTermAndFailNoWrite() {
        var writes = new ArrayList<Supplier<Reply>>();
        for (int transfer = 0; transfer < 10; transfer++) {
            long term = cluster.leader().node.raft().term();
            for (int ms = 0; ms < 20; ms++) {
                cluster.world.after(ms, () -> writes.add(cluster.submit(creation("t" + writes.size()))));
            }
            cluster.world.runFor(5);
            cluster.transferTo(cluster.follower());
            assertThat(cluster.leader().node.raft().term()).isEqualTo(term + 1);
            cluster.world.runFor(ELECTION_MS);
        }
        writes.forEach(cluster::succeed);
        assertThat(cluster.image().topics()).hasSize(200);
    }

    @Test
    void d3_controllersThatAreKilledAgainAndAgainUnderLoadApplyEachWriteOnce() {
        cluster = new StoryCluster(2000);
        var writes = new ArrayList<Supplier<Reply>>();
        for (int kill = 0; kill < 30; kill++) {
            for (int i = 0; i < 10; i++) {
                writes.add(cluster.submit(creation("t" + writes.size())));
                cluster.world.runFor(2);
            }
            SimController victim = cluster.world.pick(cluster.controllers);
            victim.crash(false);
            victim.start();
            cluster.world.runFor(ELECTION_MS);
        }

        // A write that ran twice would find its own topic there.
        writes.forEach(cluster::succeed);
        cluster.awaitCaughtUp();
        assertThat(cluster.image().topics()).hasSameSizeAs(writes);
        assertThat(cluster.controllers)
                .allMatch(controller -> controller.store.trims() > 0)
                .allMatch(controller -> controller.node.state().image().equals(cluster.image()));
    }

    @Test
    void g2_aVoterThatWasDownForFiveMinutesIsReplicatingAgainAtOnce() {
        SimController away = cluster.follower();
        away.crash(false);
        long offset = cluster.write(cluster.padding(1));
        cluster.world.runFor(300_000);

        away.start();
        cluster.within(2 * ELECTION_MS, () -> away.node.state().image().offset() >= offset);
    }

    @Test
    void m2_votersAtWrongAddressesAreNotAddedSoTheQuorumStillOutlivesALoss() {
        Membership before = first.node.raft().roster().committed();
        Supplier<Reply> change = cluster.ask(
                first,
                Request.newBuilder()
                        .setChangeQuorum(
                                ChangeQuorum.newBuilder().putAdd(4, "nowhere:4").putAdd(5, "nowhere:5"))
                        .build());
        cluster.world.runFor(ELECTION_MS);
        cluster.follower().crash(false);

        cluster.write(creation("orders"));
        assertThat(reasonOf(change)).isIn(Reason.VOTER_NOT_READY, Reason.NO_LIVE_MAJORITY);
        assertThat(first.node.raft().roster().committed()).isEqualTo(before);
    }

    @Test
    void m6_aBrokerOfAnotherClusterIsRefusedByNameAndChangesNothing() {
        long lastIndex = cluster.log.lastIndex();
        Request registration = StoryCluster.request(Write.newBuilder()
                .setRegisterBroker(RegisterBroker.newBuilder()
                        .setBrokerId(9)
                        .setHost("stranger")
                        .setPort(1)
                        .setIncarnationId(Uuid.newBuilder().setHigh(9))
                        .setHistory(History.newBuilder().setClusterId("other"))));

        for (SimController controller : cluster.controllers) {
            Reply reply = cluster.await(cluster.ask(controller, registration));
            assertThat(reply.getFailure().getReason()).isEqualTo(Reason.INCONSISTENT_CLUSTER_ID);
            assertThat(reply.getFailure().getMessage()).contains("other");
        }
        assertThat(cluster.leader()).isSameAs(first);
        assertThat(first.node.raft().log().lastIndex()).isEqualTo(lastIndex);
    }

    private Reason reasonOf(Supplier<Reply> reply) {
        return cluster.await(reply).getFailure().getReason();
    }

    private void assertListsNothing(Supplier<Reply> listing) {
        Reply reply = cluster.await(listing);
        assertThat(reply.getAnswer().hasTopicList()).as(reply.toString()).isTrue();
        assertThat(reply.getAnswer().getTopicList().getTopicsList()).isEmpty();
    }

    static Request listing(Read.Builder freshness) {
        return Request.newBuilder()
                .setRead(freshness.setListTopics(ListTopics.getDefaultInstance()))
                .build();
    }

    @Test
    void digestsAreComparedThoughNoTermLastsAWholeInterval() {
        var restless = new StoryCluster(1 << 30, 10_000);
        for (int term = 0; term < 4; term++) {
            restless.transferTo(restless.follower());
            restless.world.runFor(4000);
        }
        assertThat(restless.log.ledger.batches().values()).anyMatch(batch -> batch.getCause() == Cause.VERIFICATION);
    }

    @Test
    void aClientLeavesAFrozenLeaderAsSoonAsThereIsAnother() {
        SimController frozen = cluster.leader();
        frozen.process.pause();
        Supplier<Reply> reply = cluster.submit(cluster.padding(1));
        cluster.awaitSuccessorOf(frozen);
        cluster.within(100, () -> reply.get() != null);
        assertThat(reply.get().hasResult()).isTrue();
    }

    @Test
    void aClientStaysWithALeaderThatIsOnlyLate() {
        long stream = cluster.client.writeStreamVersion();
        SimController late = cluster.leader();
        late.process.pause();
        Supplier<Reply> reply = cluster.submit(cluster.padding(1));
        cluster.world.runFor(ELECTION_MS - 70);
        late.process.resume();
        cluster.succeed(reply);
        assertThat(cluster.client.writeStreamVersion()).isEqualTo(stream);
    }

    @Test
    void aChangeOfVotersIsNotPutInDoubtByMovingToTheLeader() {
        var context = new ClientContext(
                cluster.network.environmentOf(new SimProcess(cluster.world, "operator")),
                new Controllers(List.of(Address.parse(cluster.follower().address())), null),
                10_000);
        var operator = new Calls(context, false);
        context.clock().start(operator::tick);
        var reply = new AtomicReference<Reply>();
        operator.submit(
                Request.newBuilder()
                        .setChangeQuorum(ChangeQuorum.newBuilder().putAdd(cluster.follower().nodeId, "absent:1"))
                        .build(),
                reply::set);
        assertThat(cluster.await(reply::get).getFailure().getReason()).isEqualTo(Reason.VOTER_NOT_READY);
    }
}
