package io.quorate.jepsen.sim;

import static io.quorate.jepsen.sim.StoryCluster.ELECTION_MS;
import static io.quorate.jepsen.sim.StoryCluster.creation;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.quorate.jepsen.check.WatchCheck;
import io.quorate.proto.Messages;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;
import io.quorate.proto.api.WatchRequest;
import io.quorate.proto.api.WatchUpdate;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ImageChunk;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams on controllers that lag, trim or are cut off. The ids are those of docs/faults.md. */
class WatchStoriesTest {
    private StoryCluster cluster;

    @Test
    void w1_streamsOnAFollowerThatComesToNeedASnapshotAreToldToReload() {
        cluster = new StoryCluster(2000);
        SimController follower = cluster.follower();
        long start = cluster.log.lastOffset();
        var strict = new Watcher(follower, after(start));
        var reloading = new Watcher(follower, Watch.newBuilder().setImage(true).setReload(true));
        Tap<FollowRequest, LogUpdate> broker = follow(follower, start);
        cluster.world.runFor(ELECTION_MS);

        cluster.isolate(follower);
        long lastIndex = follower.node.raft().log().lastIndex();
        while (cluster.leader().node.raft().log().startIndex() <= lastIndex) {
            cluster.pad(5, 1000);
        }
        // The appends that were held up are lost, and both ends dial again before the streams give up on this node.
        cluster.network.blackhole(follower.name);
        cluster.network.heal();
        cluster.controllers.forEach(controller -> cluster.network.reset(controller.name));
        cluster.awaitCaughtUp();
        cluster.world.runFor(ELECTION_MS);
        cluster.write(creation("orders"));
        // Brokers whose links broke may be fenced and return.
        cluster.world.runFor(10 * ELECTION_MS);
        long last = cluster.log.lastOffset();

        assertThat(follower.store.installs()).isPositive();
        assertThat(strict.batches()).allMatch(batch -> batch.getOffset() == start);
        assertThat(strict.failure()).isEqualTo(Reason.OFFSET_OUT_OF_RANGE);
        assertThat(reloading.batches())
                .filteredOn(batch -> batch.getKind() == ChangeBatch.Kind.IMAGE)
                .hasSizeGreaterThan(1);
        assertThat(reloading.offset()).isEqualTo(last);
        assertThat(broker.heard).anyMatch(LogUpdate::getImageComplete);
        assertThat(replay(broker.heard, start)).isEqualTo(last);
    }

    @Test
    void w2_eachOfHundredsOfSlowWatchersMissesNothingOrIsToldThatItsPositionIsGone() {
        cluster = new StoryCluster(4000);
        List<Watcher> watchers = IntStream.range(0, 200)
                .mapToObj(i -> new Watcher(cluster.controllers.get(i % 3), after(cluster.log.lastOffset())))
                .toList();
        for (int round = 0; round < 60; round++) {
            for (int i = 0; i < watchers.size(); i++) {
                watchers.get(i).tap.read(round % (1 + i % 50) == 0 ? 2 : 0);
            }
            cluster.write(cluster.padding(200));
            cluster.world.runFor(200);
        }
        watchers.forEach(watcher -> watcher.tap.read(Long.MAX_VALUE));
        cluster.world.runFor(2 * ELECTION_MS);

        assertThat(watchers)
                .extracting(watcher -> watcher.offset() == cluster.log.lastOffset()
                        ? "whole"
                        : watcher.failure().name())
                .containsOnly("whole", Reason.OFFSET_OUT_OF_RANGE.name());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20_000})
    void w2_aWatchFromTheTrimPointGetsTheDeletionThereAndOneFromJustBeforeIsRefused(int idleMs) {
        cluster = new StoryCluster(1500);
        IntStream.range(0, 100).forEach(i -> cluster.write(creation("t" + i)));
        var deletions = new ArrayList<Long>();
        SimController leader = cluster.leader();
        // Until the log is cut after the second deletion or later, and then one more.
        long lastCreation = cluster.log.lastIndex();
        for (boolean cut = false; !cut; ) {
            cut = leader.node.raft().log().startIndex() > lastCreation + 1;
            deletions.add(cluster.write(StoryCluster.request(
                    Write.newBuilder().setDeleteTopic(DeleteTopic.newBuilder().setName("t" + deletions.size())))));
            cluster.world.runFor(ELECTION_MS);
        }
        // After a while the images in memory are gone, and the watch must start from the snapshot.
        cluster.world.runFor(ELECTION_MS + idleMs);
        long trimmedIndex = leader.node.raft().log().startIndex();
        Batch trimmed =
                Messages.parse(Batch.parser(), cluster.log.entry(trimmedIndex).getData());
        int point = deletions.indexOf(trimmed.getBaseOffset() + trimmed.getRecordsCount() - 1);
        assertThat(point).as("the last deletion that was trimmed").isBetween(1, deletions.size() - 2);

        var atPoint = new Watcher(leader, after(deletions.get(point)));
        var justBefore = new Watcher(leader, after(deletions.get(point - 1)));
        cluster.world.runFor(ELECTION_MS);

        Change change = atPoint.changes().get(0);
        assertThat(change.getType()).isEqualTo(Change.Type.TOPIC_DELETED);
        assertThat(change.getTopic()).isEqualTo("t" + (point + 1));
        assertThat(atPoint.offset()).isEqualTo(cluster.log.lastOffset());
        assertThat(justBefore.batches()).isEmpty();
        assertThat(justBefore.failure()).isEqualTo(Reason.OFFSET_OUT_OF_RANGE);
    }

    @Test
    void w3_aWatchThatResumesAheadOfItsNodeHearsNothingFromBeforeItsPosition() {
        cluster = new StoryCluster();
        SimController lagging = cluster.follower();
        cluster.deafen(lagging);
        cluster.pad(50, 1);
        long position = cluster.log.lastOffset();
        assertThat(lagging.node.state().image().offset()).isEqualTo(position - 50);

        var watcher = new Watcher(lagging, after(position));
        watcher.askForProgress();
        cluster.world.runFor(50);
        assertThat(watcher.batches()).isEmpty();

        cluster.network.heal();
        long next = cluster.write(creation("orders"));
        cluster.until(() -> watcher.offset() == next);
        assertThat(watcher.changes()).extracting(Change::getTopic).containsExactly("orders");
    }

    @Test
    void w3_aProgressMarkNeverOvertakesQueuedChangesAndAQuietWatchGetsOneToo() {
        cluster = new StoryCluster();
        var busy = new Watcher(cluster.follower(), after(cluster.log.lastOffset()));
        var quiet =
                new Watcher(cluster.follower(), after(cluster.log.lastOffset()).addTopics("untouched"));
        busy.tap.read(0);
        // Several messages' worth.
        cluster.pad(30, 30_000);
        cluster.awaitCaughtUp();

        for (int message = 0; message < 10; message++) {
            busy.askForProgress();
            busy.tap.read(2);
            cluster.world.runFor(10);
            assertThat(busy.changes()).last().extracting(Change::getOffset).isEqualTo(busy.offset());
            assertThat(message > 0 || busy.changes().size() < 30)
                    .as("changes were queued")
                    .isTrue();
        }

        assertThat(busy.changes()).hasSize(30);
        assertThat(busy.batches()).last().extracting(ChangeBatch::getKind).isEqualTo(ChangeBatch.Kind.PROGRESS);
        cluster.within(2000, () -> quiet.offset() == cluster.log.lastOffset());
        assertThat(quiet.changes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void w4_aControllerThatIsCutOffSaysSoAndItsSubscribersResumeElsewhere(int position) {
        cluster = new StoryCluster();
        SimController cutOff = cluster.controllers.get(position);
        long start = cluster.log.lastOffset();
        var watcher = new Watcher(cutOff, after(start));
        Tap<FollowRequest, LogUpdate> broker = follow(cutOff, start);
        var client = new SimWatcher(
                cluster.world,
                cluster.log,
                cluster.checker,
                cluster.client,
                after(start).build());
        cluster.world.runFor(ELECTION_MS);

        cluster.isolate(cutOff);
        cluster.within(7 * ELECTION_MS, () -> watcher.tap.closed != null);

        assertThat(watcher.failure()).isEqualTo(Reason.QUORUM_UNAVAILABLE);
        assertThat(watcher.tap.closed.getCode()).isEqualTo(Status.Code.UNAVAILABLE);
        // A broker keeps its stream until it has a better one, and is only told to look.
        assertThat(broker.heard)
                .last()
                .matches(update -> update.hasStatus() && !update.getStatus().getCurrent());
        long offset = cluster.write(creation("orders"));
        cluster.within(
                ELECTION_MS,
                () -> client.hasReached(offset)
                        && cluster.brokers.stream()
                                .allMatch(each -> each.node.image().offset() >= offset));
        assertThat(client.ended).isFalse();
    }

    @Test
    void g1_aBrokerThatStopsReadingIsSentNothingHoldsNoLogBackAndThenGetsAnImage() {
        cluster = new StoryCluster(2000);
        SimController leader = cluster.leader();
        long start = cluster.log.lastOffset();
        Tap<FollowRequest, LogUpdate> stalled = follow(leader, start);
        Tap<FollowRequest, LogUpdate> reading = follow(leader, start);
        cluster.world.runFor(ELECTION_MS);
        stalled.read(0);
        int heard = stalled.heard.size();
        long lastIndex = cluster.log.lastIndex();

        for (int i = 0; i < 50; i++) {
            long offset = cluster.write(cluster.padding(1000));
            assertThat(replay(reading.heard, start)).isEqualTo(offset);
            cluster.world.runFor(20);
        }
        assertThat(stalled.heard).hasSize(heard);
        assertThat(leader.node.raft().log().startIndex()).isGreaterThan(lastIndex);

        stalled.read(Long.MAX_VALUE);
        cluster.world.runFor(1);
        assertThat(stalled.heard).anyMatch(LogUpdate::getImageComplete);
        assertThat(replay(stalled.heard, start)).isEqualTo(cluster.log.lastOffset());
    }

    private static Watch.Builder after(long offset) {
        return Watch.newBuilder().setAfterOffset(offset);
    }

    private static Tap<FollowRequest, LogUpdate> follow(SimController controller, long offset) {
        var tap = new Tap<>(controller, QuorumGrpc.getFollowMethod());
        tap.say(FollowRequest.newBuilder().setAfterOffset(offset).build());
        return tap;
    }

    /** Checks that a broker's stream has no gap and no step back, and returns the offset that it leads to. */
    private static long replay(List<LogUpdate> updates, long start) {
        long offset = start;
        for (LogUpdate update : updates) {
            ImageChunk chunk = Messages.parse(ImageChunk.parser(), update.getImageChunk());
            if (chunk.hasPosition()) {
                assertThat(chunk.getPosition().getOffset()).isGreaterThan(offset);
                offset = chunk.getPosition().getOffset();
            }
            for (var committed : update.getBatchesList()) {
                Batch batch = Messages.parse(Batch.parser(), committed.getBatch());
                assertThat(batch.getBaseOffset()).isEqualTo(offset + 1);
                offset += batch.getRecordsCount();
            }
        }
        return offset;
    }

    /** A watch on one controller. Whatever is asked of it, all that it has heard is first held against the log. */
    private final class Watcher {
        final Tap<WatchRequest, WatchUpdate> tap;
        private final WatchCheck check;
        private final List<ChangeBatch> batches = new ArrayList<>();
        private int checkedUpdates;

        Watcher(SimController controller, Watch.Builder watch) {
            tap = new Tap<>(controller, QuorumGrpc.getWatchMethod());
            check = new WatchCheck(cluster.log.ledger, watch.build(), cluster.log.lastOffset());
            tap.say(WatchRequest.newBuilder().setWatch(watch).build());
        }

        void askForProgress() {
            tap.say(WatchRequest.getDefaultInstance());
        }

        List<ChangeBatch> batches() {
            while (checkedUpdates < tap.heard.size()) {
                for (ChangeBatch batch : tap.heard.get(checkedUpdates++).getBatchesList()) {
                    check.see(batch);
                    batches.add(batch);
                }
            }
            return batches;
        }

        List<Change> changes() {
            return batches().stream()
                    .flatMap(batch -> batch.getChangesList().stream())
                    .toList();
        }

        long offset() {
            return batches().stream().mapToLong(ChangeBatch::getOffset).max().orElse(-1);
        }

        Reason failure() {
            return tap.heard.get(tap.heard.size() - 1).getFailure().getReason();
        }
    }
}
