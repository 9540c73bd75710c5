package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.HEARTBEAT;
import static io.quorate.raft.Scenario.TIMEOUT;
import static io.quorate.raft.Scenario.addressOf;
import static io.quorate.raft.Scenario.charter;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.quorate.proto.api.History;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.membership.Rejection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FoundingTest {
    @ParameterizedTest
    @CsvSource({
        "0, there must be at least one",
        "2, 2 survive no more failures than 1",
        "4, 4 survive no more failures than 3",
        "6, 6 survive no more failures than 5",
        "8, more than 7 slow every write",
        "9, more than 7 slow every write"
    })
    void aPoorQuorumSizeIsRefusedWithTheReason(int size, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> charter(1, "", IntStream.rangeClosed(1, size).toArray()))
                .withMessageContainingAll("1, 3, 5 or 7 voters, not " + size, reason);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 5, 7})
    void blankNodesFoundAClusterAndElectALeaderWithNoTimeout(int size) {
        var cluster = Scenario.voters(IntStream.rangeClosed(1, size).toArray()).settle();

        cluster.propose(A, "first");

        assertThat(cluster.appliedOn(size)).containsExactly("first");
    }

    @Test
    void foundingWaitsForEveryFounder() {
        var cluster = Scenario.voters(A, B, C).crash(C).pass(10 * TIMEOUT);
        assertThat(cluster.raft(A).founding()).isNull();
        assertThat(cluster.raft(B).founding()).isNull();
        assertThat(cluster.raft(A).awaitedFounders(cluster.nowMs())).containsExactly(C);

        cluster.restart(C).pass(HEARTBEAT);
        assertThat(cluster.raft(C).isVoter()).isTrue();
    }

    @Test
    void foundersMustBeUpTogether() {
        var cluster = Scenario.voters(A, B, C).crash(C).pass(HEARTBEAT);

        cluster.crash(B).pass(TIMEOUT).restart(C).pass(TIMEOUT);

        assertThat(cluster.raft(A).founding()).isNull();
    }

    @Test
    void aFounderThatIsSlowToHearOfTheFoundingIsStillAVoter() {
        var cluster = Scenario.voters(A, B, C).drop(sentTo(C).and(PeerMessage::hasHistory));
        cluster.elect(A).propose(A, "early").pass(5 * TIMEOUT);
        assertThat(cluster.raft(C).founding()).isNull();

        cluster.crash(A).heal().restart(C).elect(B).propose(B, "late");

        assertThat(cluster.appliedOn(C)).containsExactly("early", "late");
    }

    @Test
    void nobodyHearsOfAFoundingThatIsNotYetDurable() {
        var cluster = Scenario.voters(A, B, C).holdDisk(A).pass(TIMEOUT);

        assertThat(cluster.raft(A).founding()).isNotNull();
        assertThat(cluster.sent(PeerMessage::hasHistory)).isEmpty();
    }

    @Test
    void foundersWhoDisagreeOnTheVotersDoNotFound() {
        var cluster =
                Scenario.voters(A, B, C).restartWith(C, charter(C, "", A, C, D)).pass(5 * TIMEOUT);

        assertThat(cluster.raft(A).founding()).isNull();
        assertThat(cluster.rejections())
                .contains(new Rejection(
                        "it runs with --voters 1@node1,3@node3,4@node4, not 1@node1,2@node2,3@node3", false));
    }

    @Test
    void foundersWhoDisagreeOnTheClusterIdDoNotFound() {
        var cluster = Scenario.voters(A, B, C)
                .restartWith(C, charter(C, "blue", A, B, C))
                .pass(5 * TIMEOUT);

        assertThat(cluster.raft(A).founding()).isNull();
        assertThat(cluster.rejections()).contains(new Rejection("it runs with --cluster-id 'blue', not ''", false));
    }

    @Test
    void foundingAgainUnderTheSameNameStartsAnotherHistory() {
        History first = foundAloneAs("blue");
        History second = foundAloneAs("blue");

        assertThat(List.of(first, second)).extracting(History::getClusterId).containsOnly("blue");
        assertThat(second.getFoundingId()).isNotEqualTo(first.getFoundingId());
    }

    @Test
    void aLostFirstCampaignIsRepeatedInFarLessThanATimeout() {
        var cluster = Scenario.voters(A, B, C).drop(PeerMessage::hasVoteRequest).pass(HEARTBEAT);

        assertThat(cluster.heal().pass(2 * HEARTBEAT).leaders()).hasSize(1);
    }

    @Test
    void aFounderTakesNoPartUntilItHasTheFounding() {
        var cluster = Scenario.voters(A, B, C).drop(sentTo(C).and(PeerMessage::hasHelloReply));

        cluster.elect(A).propose(A, "x").pass(HEARTBEAT);

        assertThat(cluster.raft(C).term()).isZero();
        assertThat(cluster.loggedOn(C)).isEmpty();
    }

    @Test
    void aFounderUnderAnotherIdThanTheOthersListIsToldSo() {
        var swapped = new TreeMap<>(Map.of(A, addressOf(A), B, addressOf(C), C, addressOf(B)));
        var cluster = Scenario.voters(A, B, C)
                .start(C, B, Charter.toFound(B, swapped, ""))
                .pass(HEARTBEAT);

        assertThat(cluster.rejections()).contains(new Rejection("it is controller 2, not 3", false));
    }

    @Test
    void aNodeThatComesToJoinBeforeTheFoundingWaitsForIt() {
        var cluster = Scenario.voters(A, B, C).crash(C).join(A, D);

        cluster.restart(C).elect(A).propose(A, "x").pass(4 * HEARTBEAT);

        assertThat(cluster.rejections()).isEmpty();
        assertThat(cluster.appliedOn(D)).containsExactly("x");
    }

    @Test
    void aMadeUpNameHasKafkasFormAndNeverStartsWithADash() {
        // With the top bit clear, the first character is from the first half of the alphabet.
        assertThat(Stream.generate(() -> foundAloneAs("").getClusterId()).limit(16))
                .allMatch(name -> name.matches("[A-Za-f][\\w-]{21}"))
                .doesNotHaveDuplicates();
    }

    private static History foundAloneAs(String clusterId) {
        var cluster =
                Scenario.voters(A).restartWith(A, charter(A, clusterId, A)).elect(A);
        return cluster.raft(A).founding().getHistory();
    }
}
