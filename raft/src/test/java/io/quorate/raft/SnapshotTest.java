package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.numbered;
import static io.quorate.raft.Traffic.chunk;
import static io.quorate.raft.Traffic.entries;
import static io.quorate.raft.Traffic.newsOfCommit;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.SnapshotMeta;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A);

    /** Leaves C down with only "x", and A's log trimmed to a snapshot of three chunks. */
    private Scenario leaveBehind() {
        return cluster.propose(A, "x")
                .pass(2 * HEARTBEAT)
                .crash(C)
                .propose(A, "y", "z")
                .snapshot(A)
                .trim(A);
    }

    /** As {@link #leaveBehind}, but C is back, has two of the chunks, and the third is held. */
    private Scenario pauseBeforeLastChunk() {
        leaveBehind().hold(chunk(2)).restart(C).pass(HEARTBEAT);
        assertThat(cluster.raft(C).isReceivingSnapshot()).isTrue();
        return cluster;
    }

    private void assertCaughtUpByOneInstall(String... expected) {
        assertThat(cluster.appliedOn(C)).containsExactly(expected);
        assertThat(cluster.store(C).installs()).isEqualTo(1);
        assertThat(cluster.raft(C).isReceivingSnapshot()).isFalse();
    }

    @Test
    void aFollowerBehindTheLogsStartGetsEachChunkOnceAndThenTheLog() {
        leaveBehind().propose(A, "after").restart(C).forgetTraffic().pass(HEARTBEAT);

        assertCaughtUpByOneInstall("x", "y", "z", "after");
        assertThat(cluster.sent(PeerMessage::hasSnapshotPart)).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"0, x", "1, x", "2, x", "3, xyz"})
    void s1_aCrashDuringAnInstallLeavesTheOldStateOrTheNew(int writesBeforeCrash, String recovered) {
        leaveBehind()
                .restart(C)
                .holdDisk(C)
                .pass(HEARTBEAT)
                .finishWrites(C, writesBeforeCrash)
                .restart(C);
        assertThat(String.join("", cluster.appliedOn(C))).isEqualTo(recovered);

        cluster.pass(2 * TIMEOUT).propose(A, "after");
        assertCaughtUpByOneInstall("x", "y", "z", "after");
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 0", "1, 1, 0", "2, 1, 3"})
    void s1_aCrashDuringALocalSnapshotAndTrimLeavesNoGap(int writesBeforeCrash, int snapshots, long startIndex) {
        cluster.propose(A, "x", "y").pass(2 * HEARTBEAT);

        cluster.holdDisk(B)
                .snapshot(B)
                .trim(B)
                .finishWrites(B, writesBeforeCrash)
                .restart(B);
        assertThat(cluster.raft(B).log().snapshots()).hasSize(snapshots);
        assertThat(cluster.raft(B).log().startIndex()).isEqualTo(startIndex);

        assertThat(cluster.propose(A, "after").appliedOn(B)).containsExactly("x", "y", "after");
    }

    @Test
    void s1_anInstalledSnapshotCountsOnlyOnceItIsSynced() {
        pauseBeforeLastChunk().holdDisk(C).release().pass(2 * HEARTBEAT);
        assertThat(cluster.raft(C).log().isInstalling()).isTrue();
        assertThat(cluster.progress(A, C).durableIndex()).isEqualTo(2);

        cluster.releaseDisk(C);
        assertThat(cluster.raft(C).log().isInstalling()).isFalse();
        assertThat(cluster.progress(A, C).durableIndex()).isEqualTo(4);
    }

    @Test
    void s2_aSnapshotReplacesAConflictingLogThatReachesBeyondIt() {
        cluster.transfer(A, C).isolate(C).propose(C, numbered("lost", 10));
        cluster.elect(B)
                .propose(B, "x", "y")
                .snapshot(B)
                .trim(B)
                .heal()
                .hold(chunk(1))
                .pass(2 * HEARTBEAT);

        cluster.holdDisk(C).release().pass(HEARTBEAT);
        assertThat(cluster.progress(B, C).durableIndex())
                .as("before the install is synced")
                .isLessThan(3);

        cluster.releaseDisk(C).propose(B, "after");
        assertCaughtUpByOneInstall("x", "y", "after");
    }

    @Test
    void s3_aTransferOutlastsNewerSnapshotsWhileTheLogThatItNeedsIsKept() {
        pauseBeforeLastChunk();
        long beingSent = cluster.raft(A).log().startIndex();

        cluster.propose(A, "u").snapshot(A).pass(2 * TIMEOUT).propose(A, "v").snapshot(A);
        assertThat(cluster.progress(A, C).neededIndex()).isEqualTo(beingSent);

        cluster.release();
        assertCaughtUpByOneInstall("x", "y", "z", "u", "v");
        assertThat(cluster.raft(C).log().startIndex()).isEqualTo(beingSent);
    }

    @Test
    void s3_aTransferWhoseSnapshotIsTrimmedAwayStartsOverWithTheNewest() {
        List<PeerMessage> lateChunks = pauseBeforeLastChunk().takeHeld();

        cluster.propose(A, "u").snapshot(A).trim(A).deliver(lateChunks);

        assertCaughtUpByOneInstall("x", "y", "z", "u");
    }

    @Test
    void s4_aReceiverThatRestartsMidTransferStartsOver() {
        pauseBeforeLastChunk().restart(C).release();

        assertCaughtUpByOneInstall("x", "y", "z");
    }

    @Test
    void s4_chunksOfTwoLeadersTransfersNeverMix() {
        pauseBeforeLastChunk().propose(A, "u").snapshot(B).trim(B);

        cluster.crash(A).elect(B).pass(HEARTBEAT).release();

        assertCaughtUpByOneInstall("x", "y", "z", "u");
    }

    @Test
    void s4_aLateChunkOfAnEarlierTransferDoesNotJoinTheNext() {
        pauseBeforeLastChunk().propose(A, "u").snapshot(A).trim(A);

        cluster.release().pass(2 * TIMEOUT);

        assertCaughtUpByOneInstall("x", "y", "z", "u");
    }

    @Test
    void s4_chunksRepeatedDuringAndAfterTheTransferAreHarmless() {
        pauseBeforeLastChunk()
                .deliver(cluster.sent(chunk(0).or(chunk(1))))
                .release()
                .propose(A, "after");

        cluster.deliver(cluster.sent(PeerMessage::hasSnapshotPart));

        assertCaughtUpByOneInstall("x", "y", "z", "after");
    }

    @Test
    void aDamagedChunkIsNotStagedAndIsSentAgain() {
        var damaged = pauseBeforeLastChunk().takeHeld().get(0).toBuilder();
        damaged.getSnapshotPartBuilder().setData(ByteString.copyFromUtf8("?"));

        cluster.deliver(List.of(damaged.build())).pass(TIMEOUT);

        assertCaughtUpByOneInstall("x", "y", "z");
    }

    @Test
    void s4_aTransferIsAbandonedWhenANewLeaderStillHasTheLog() {
        pauseBeforeLastChunk().crash(A).elect(B);

        assertThat(cluster.appliedOn(C)).containsExactly("x", "y", "z");
        assertThat(cluster.store(C).installs()).isZero();
        assertThat(cluster.raft(C).isReceivingSnapshot()).isFalse();
    }

    @Test
    void s4_aTransferIsAbandonedWhenItsReceiverIsElected() {
        // B never hears that the snapshot's last entry is committed, so C gets the log from it but not the commit.
        cluster.drop(sentTo(B).and(newsOfCommit(4)));
        pauseBeforeLastChunk().crash(A).drop(newsOfCommit(4)).elect(B);

        cluster.crash(B).heal().restart(A).elect(C).pass(TIMEOUT);

        assertThat(cluster.appliedOn(C)).containsExactly("x", "y", "z");
        assertThat(cluster.raft(C).isReceivingSnapshot())
                .as("the leader is receiving a snapshot")
                .isFalse();
    }

    @Test
    void aSnapshotThatTheLogAlreadyMatchesDropsNoEntries() {
        List<PeerMessage> transfer = pauseBeforeLastChunk().sent(PeerMessage::hasSnapshotPart);
        PeerMessage.Builder append = cluster.sent(sentTo(B).and(entries())).get(0).toBuilder();
        cluster.isolate(C).propose(A, "after");
        // Appends that were under way all along bring C's log past the snapshot, but not its commit index.
        append.setTo(cluster.raft(C).self())
                .setToAddress(Scenario.addressOf(C))
                .getAppendBuilder()
                .clearEntries();
        cluster.sent(sentTo(B).and(entries()))
                .forEach(sent ->
                        append.getAppendBuilder().addAllEntries(sent.getAppend().getEntriesList()));
        cluster.deliver(List.of(append.build()));
        assertThat(cluster.appliedOn(C)).containsExactly("x");

        cluster.deliver(transfer);

        assertThat(cluster.loggedOn(C)).containsExactly("x", "y", "z", "after");
        assertThat(cluster.appliedOn(C)).containsExactly("x", "y", "z");
        assertThat(cluster.store(C).installs()).isZero();
    }

    @Test
    void aLocalSnapshotThatTheLeadersOvertookIsDiscarded() {
        pauseBeforeLastChunk()
                .store(C)
                .writeSnapshot(2, List.of(ByteString.copyFromUtf8("x")).iterator());

        cluster.release().raft(C).addSnapshot(SnapshotMeta.newBuilder().setIndex(2));

        assertThat(cluster.settle().restart(C).raft(C).log().snapshots())
                .isEqualTo(cluster.raft(A).log().snapshots());
    }

    @Test
    void aChunkAloneShowsWhoLeads() {
        List<PeerMessage> lastChunk = pauseBeforeLastChunk().takeHeld();

        cluster.isolate(C).restart(C).deliver(lastChunk);

        assertThat(cluster.raft(C).leader()).isEqualTo(cluster.raft(A).self());
    }

    @Test
    void askingForAChunkIsASignOfLife() {
        long quietSinceMs = pauseBeforeLastChunk().isolate(C).nowMs();

        cluster.pass(HEARTBEAT).deliver(cluster.sent(PeerMessage::hasSnapshotPartReply));

        assertThat(cluster.progress(A, C).isHeardSince(quietSinceMs)).isTrue();
    }

    @Test
    void theLastTermOnADiskIsThatOfItsLastEntryOrElseOfItsSnapshot() {
        cluster.transfer(A, B).snapshot(B).trim(B).isolate(B).wipe(C);

        assertThat(Stream.of(A, B, C)
                        .map(node -> cluster.store(node).recovered().lastTerm()))
                .containsExactly(2L, 2L, 0L);
    }
}
