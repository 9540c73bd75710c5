package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.E;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.TIMING;
import static io.quorate.raft.Scenario.addressOf;
import static io.quorate.raft.Scenario.charter;
import static io.quorate.raft.Traffic.endOfChange;
import static io.quorate.raft.Traffic.entries;
import static io.quorate.raft.Traffic.sentBy;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.membership.Rejection;
import java.util.List;
import org.junit.jupiter.api.Test;

class MembershipTest {
    private static final int F = 6;
    private static final int ELSEWHERE = 9;

    private final Scenario cluster = Scenario.voters(A, B, C).elect(A).propose(A, "kept");

    @Test
    void aNodeThatJoinsThroughAFollowerLearnsButDoesNotVote() {
        cluster.join(B, D).pass(5 * TIMEOUT);

        assertThat(cluster.appliedOn(D)).containsExactly("kept");
        assertThat(cluster.votersOn(A)).containsExactly(A, B, C);
    }

    @Test
    void threeGrowToFiveAndThenSurviveTwoFailures() {
        cluster.join(A, D, E).change(A, A, B, C, D, E).crash(A, B).elect(D).propose(D, "after");

        assertThat(cluster.appliedOn(E)).containsExactly("kept", "after");
    }

    @Test
    void everyVoterIsReplacedInOneStep() {
        cluster.join(A, D, E, F).change(A, D, E, F).pass(2 * TIMEOUT);

        assertThat(List.of(A, B, C)).allMatch(node -> cluster.raft(node).isRemoved());
        assertThat(cluster.crash(A, B, C)
                        .restart(D, E, F)
                        .elect(F)
                        .propose(F, "after")
                        .appliedOn(D))
                .containsExactly("kept", "after");
    }

    @Test
    void m1_aChangeNeedsAMajorityOfTheOldVotersAndOfTheNew() {
        cluster.join(A, D, E).holdDisk(B).holdDisk(C).change(A, A, D, E).propose(A, "joint");
        assertThat(cluster.appliedOn(A)).containsExactly("kept");

        Scenario other = Scenario.voters(A, B, C).elect(A).join(A, D, E);
        other.holdDisk(D).holdDisk(E).change(A, A, D, E).propose(A, "joint");
        assertThat(other.appliedOn(A)).isEmpty();
    }

    @Test
    void m1_noChangeBeginsBeforeTheLastHasEndedOrTheTermHasCommitted() {
        cluster.join(A, D, E).hold(endOfChange()).change(A, A, B, C, D, E);
        assertThat(cluster.raft(A).canChangeVoters()).isFalse();
        assertThat(cluster.release().raft(A).canChangeVoters()).isTrue();

        cluster.pass(HEARTBEAT).crash(A).hold(entries()).elect(B);
        assertThat(cluster.raft(B).canChangeVoters()).isFalse();
        assertThat(cluster.release().raft(B).canChangeVoters()).isTrue();
    }

    @Test
    void m1_anIsolatedLeaderCannotShrinkTheQuorumToItself() {
        cluster.isolate(A)
                .change(A, A)
                .propose(A, "alone")
                .elect(B)
                .propose(B, "after")
                .heal()
                .pass(2 * TIMEOUT);

        assertThat(cluster.appliedOn(A)).containsExactly("kept", "after");
        assertThat(cluster.votersOn(A)).containsExactly(A, B, C);
        assertThat(List.of(A, B, C)).noneMatch(node -> cluster.raft(node).isRemoved());
    }

    @Test
    void m2_anAddressCountsOnlyOnceTheLeaderIsAnsweredThere() {
        cluster.restartWith(B, Charter.toJoin(addressOf(ELSEWHERE), List.of(addressOf(A)), ""))
                .drop(sentTo(ELSEWHERE))
                .pass(2 * HEARTBEAT);
        assertThat(cluster.progress(A, B).answersAt(addressOf(ELSEWHERE))).isFalse();

        assertThat(cluster.heal().pass(2 * HEARTBEAT).progress(A, B).answersAt(addressOf(ELSEWHERE)))
                .isTrue();
        assertThat(cluster.progress(A, B).answersAt(addressOf(B))).isFalse();
    }

    @Test
    void m3_aRemovedLeaderDoesNotCountItselfAndThenHandsOver() {
        cluster.join(A, D).hold(endOfChange().and(sentTo(B).negate())).change(A, B, C, D);
        assertThat(cluster.raft(A).roster().isSettled()).isFalse();

        cluster.release();
        assertThat(cluster.leaders()).singleElement().isNotEqualTo(A);
        assertThat(cluster.raft(A).isRemoved()).isTrue();
    }

    @Test
    void m3_aLeaderThatAloneHoldsItsOwnRemovalIsElectedAgainToFinishIt() {
        Scenario lone = Scenario.voters(A).elect(A).propose(A, "kept").join(A, B);
        lone.drop(endOfChange()).change(A, B).restart(A, B).heal().pass(5 * TIMEOUT);

        assertThat(lone.leaders()).containsExactly(B);
        assertThat(lone.raft(A).isRemoved()).isTrue();
    }

    @Test
    void m3_aRemovedFollowerThatNeverHearsOfItDeposesNobody() {
        cluster.join(A, D).drop(sentTo(C)).change(A, A, B, D).pass(20 * TIMEOUT);
        assertThat(cluster.leaders()).containsExactly(A);
        assertThat(cluster.raft(A).term()).isEqualTo(1);

        assertThat(cluster.heal().pass(2 * HEARTBEAT).raft(C).isRemoved()).isTrue();
    }

    @Test
    void aRemovedFollowerIsToldAtOnceButNotBeforeTheChangeIsOver() {
        cluster.join(A, D).hold(endOfChange()).change(A, A, B, D);
        assertThat(cluster.raft(C).isRemoved()).isFalse();

        assertThat(cluster.release().raft(C).isRemoved()).isTrue();
    }

    @Test
    void m3_aRemovedVoterStopsThoughItIsStillCatchingUpOnANewDisk() {
        cluster.join(A, D, E).drop(sentTo(C).and(entries())).wipe(C).pass(2 * HEARTBEAT);

        cluster.change(A, A, B, D).heal().pass(3 * TIMEOUT);

        assertThat(cluster.raft(C).isRemoved()).isTrue();
        assertThat(cluster.raft(A).followers())
                .extracting(follower -> follower.replica().getNodeId())
                .containsExactly(B, D, E);
    }

    @Test
    void aVoterThatIsCatchingUpOnANewDiskOutlastsAChangeThatKeepsIt() {
        cluster.drop(sentTo(C).and(entries())).wipe(C).pass(2 * HEARTBEAT);

        cluster.raft(A).changeVoters(cluster.raft(A).roster().inForce().getVotersList());
        cluster.pass(HEARTBEAT).heal().pass(5 * TIMEOUT);

        assertThat(cluster.raft(C).isRemoved()).isFalse();
        assertThat(cluster.raft(C).isVoter()).isTrue();
    }

    @Test
    void m5_aRemovedNodeReturnsOnABlankDiskWhateverItsOldOneSaid() {
        cluster.join(A, D).hold(sentBy(C)).propose(A, "x");
        List<PeerMessage> lateReplies = cluster.takeHeld();
        cluster.change(A, A, B, D).drop(sentTo(C).and(entries())).join(A, C).deliver(lateReplies);
        assertThat(cluster.progress(A, C).durableIndex()).isZero();

        cluster.heal().pass(2 * HEARTBEAT).change(A, A, B, C).crash(B).propose(A, "y");
        assertThat(cluster.appliedOn(C)).containsExactly("kept", "x", "y");
    }

    @Test
    void aNewDiskFindsTheLeaderAfterEveryVoterThatItKnewHasLeft() {
        cluster.join(A, D, E).drop(sentTo(C).and(entries())).wipe(C).pass(2 * HEARTBEAT);
        assertThat(cluster.raft(C).founding()).isNotNull();

        cluster.isolate(C).change(A, C, D, E).crash(A, B, C).heal().restart(C).pass(10 * TIMEOUT);

        assertThat(cluster.raft(C).isVoter()).isTrue();
        assertThat(cluster.appliedOn(C)).containsExactly("kept");
    }

    @Test
    void aFounderThatNeverHeardOfTheFoundingFindsTheLeaderAfterTheOthersHaveLeft() {
        var late = Scenario.voters(A, B, C).drop(sentTo(C).and(PeerMessage::hasHistory));
        late.elect(A).propose(A, "kept").join(A, D, E).change(A, C, D, E).crash(A, B);
        assertThat(late.raft(C).founding()).isNull();

        late.heal().restart(C).pass(10 * TIMEOUT);

        assertThat(late.appliedOn(C)).containsExactly("kept");
    }

    @Test
    void aVoterThatMissedEveryChangeFollowsALeaderThatItNeverKnew() {
        cluster.crash(C).join(A, D, E).change(A, C, D, E).crash(A, B).restart(C).pass(5 * TIMEOUT);

        assertThat(cluster.votersOn(C)).containsExactly(C, D, E);
    }

    @Test
    void aBlankNodeUnderAVotersIdElsewhereDoesNotTakeItsPlaceUnasked() {
        Replica former = cluster.raft(B).self();
        cluster.crash(B)
                .start(ELSEWHERE, B, Charter.toJoin(addressOf(ELSEWHERE), List.of(addressOf(A)), ""))
                .pass(5 * TIMEOUT);
        assertThat(cluster.raft(A).roster().voterWithId(B)).isEqualTo(former);

        cluster.change(A, A, ELSEWHERE, C).crash(C).propose(A, "after");
        assertThat(cluster.appliedOn(ELSEWHERE)).containsExactly("kept", "after");
        assertThat(cluster.restart(B).pass(TIMEOUT).raft(B).isRemoved()).isTrue();
    }

    @Test
    void m4_theFirstVoterOfAQuorumThatHasGrownDoesNotFoundAgainOnANewDisk() {
        Scenario grown =
                Scenario.voters(A).elect(A).propose(A, "kept").join(A, B, C).change(A, A, B, C);
        grown.wipe(A).pass(8 * TIMEOUT);

        assertThat(grown.appliedOn(A)).containsExactly("kept");
        assertThat(grown.raft(A).isVoter()).isTrue();
    }

    @Test
    void d4_nodesThatSetDamagedFilesAsideNeverFound() {
        Scenario blank = Scenario.voters(A, B, C)
                .restartWith(B, charter(B, "", A, B, C).afterRepair())
                .pass(5 * TIMEOUT);
        Scenario first = Scenario.voters(A, B, C)
                .restartWith(A, charter(A, "", A, B, C).afterRepair())
                .pass(5 * TIMEOUT);

        assertThat(blank.raft(A).founding()).isNull();
        assertThat(first.raft(A).founding()).isNull();
    }

    @Test
    void aBlankNodeWithOtherVotersIsTurnedAwayUnlessTheyExtendTheQuorum() {
        cluster.start(D, D, charter(D, "", A, B, D))
                .start(E, E, charter(E, "", A, B, C, E, F))
                .pass(TIMEOUT);

        assertThat(cluster.raft(D).founding()).isNull();
        assertThat(cluster.rejections())
                .contains(new Rejection(
                        "the voters are 1@node1,2@node2,3@node3, and a node that is to be added takes --join", true));
        assertThat(cluster.appliedOn(E)).containsExactly("kept");
    }

    @Test
    void aLearnerThatHasGoneIsForgotten() {
        cluster.join(A, D).crash(D).pass(5 * TIMEOUT);

        assertThat(cluster.raft(A).followers()).hasSize(2);
    }

    @Test
    void onlyALeaderTurnsABlankNodeAwayOverTheVoters() {
        cluster.crash(A).start(D, D, charter(D, "", A, B, D)).pass(2 * HEARTBEAT);

        assertThat(cluster.rejections()).isEmpty();
        assertThat(cluster.raft(D).founding()).isNull();
    }

    @Test
    void m3_aRemovedLeaderThatCannotHandOverStepsDownAllTheSame() {
        cluster.join(A, D).drop(PeerMessage::hasTimeoutNow).change(A, B, C, D);
        assertThat(cluster.pass(TIMING.patienceMs() - TIMING.tickMs()).leaders())
                .containsExactly(A);

        assertThat(cluster.pass(TIMING.tickMs()).raft(A).isRemoved()).isTrue();
    }

    @Test
    void m4_aBlankFirstVoterThatHearsItsClusterDoesNotFoundWhileItWaitsToBeLetIn() {
        Scenario grown = Scenario.voters(A).elect(A).join(A, B, C).change(A, A, B, C);

        grown.wipe(A).drop(sentTo(A).and(PeerMessage::hasHelloReply)).pass(8 * TIMEOUT);

        assertThat(grown.raft(A).founding()).isNull();
    }

    @Test
    void aLearnerWhoseContactHasGoneAsksTheVoters() {
        cluster.join(A, D).crash(A).elect(B).propose(B, "after").pass(2 * TIMEOUT);

        assertThat(cluster.appliedOn(D)).containsExactly("kept", "after");
    }

    @Test
    void aNewcomerIsPointedToALeaderThatIsNoFounder() {
        cluster.join(A, D).change(A, A, B, D).transfer(A, D).join(B, E);

        assertThat(cluster.appliedOn(E)).containsExactly("kept");
    }

    @Test
    void aLeaderStopsSendingToThoseWhomAChangeRemovesButNotToLearners() {
        cluster.join(A, D, E).change(A, A, B, D);

        assertThat(cluster.raft(A).followers())
                .extracting(follower -> follower.replica().getNodeId())
                .containsExactly(B, D, E);
    }

    @Test
    void m1_aChangeIsInForceBeforeTheNextFlush() {
        Raft leader = cluster.raft(A);

        leader.changeVoters(leader.roster().inForce().getVotersList().subList(0, 1));

        assertThat(leader.canChangeVoters()).isFalse();
    }

    @Test
    void aChangeToAPoorQuorumSizeIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> cluster.change(A, A, B));
    }
}
