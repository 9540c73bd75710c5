package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.E;
import static io.quorate.raft.Scenario.addressOf;
import static io.quorate.raft.Traffic.endOfChange;
import static io.quorate.raft.Traffic.entries;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.Replica;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.membership.Roster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a node tells its server about the voters. */
class RosterTest {
    private final Scenario cluster = Scenario.voters(A, B, C).elect(A).join(A, D);
    private final Roster roster = cluster.raft(A).roster();

    private List<Integer> settledVoters() {
        return Stream.of(A, B, C, D)
                .filter(node -> roster.isSettledVoter(cluster.raft(node).self()))
                .toList();
    }

    private boolean isMajority(Integer... nodes) {
        return roster.isMajority(voter -> List.of(nodes).contains(voter.getNodeId()));
    }

    @Test
    void aNewcomerIsASettledVoterOnlyOnceTheEndOfItsChangeIsCommitted() {
        cluster.hold(endOfChange()).change(A, A, B, D);
        assertThat(settledVoters()).containsExactly(A, B, C);

        cluster.release();
        assertThat(settledVoters()).containsExactly(A, B, D);
    }

    @Test
    void duringAChangeBothSetsAreListedAndAMajorityIsOneOfEach() {
        cluster.hold(entries()).change(A, A, B, D);

        assertThat(Roster.addressesOf(roster.inForce())).containsOnlyKeys(A, B, C, D);
        assertThat(isMajority(A, B)).isTrue();
        assertThat(isMajority(A, C)).isFalse();
        assertThat(isMajority(A, D)).isFalse();
    }

    @Test
    void aBlankNodeKnowsNoMajority() {
        assertThat(cluster.wipe(C).raft(C).roster().isMajority(voter -> true)).isFalse();
    }

    @Test
    void aNodeIsWhereItSaysAndOtherwiseWhereItIsListed() {
        Replica listed = cluster.raft(C).self();
        Replica stranger = cluster.raft(D).self();

        Raft moved = cluster.restartWith(B, Charter.toJoin(addressOf(E), List.of(), ""))
                .isolate(B)
                .settle()
                .raft(B);

        assertThat(Stream.of(moved.self(), listed, stranger).map(moved.roster()::addressOf))
                .containsExactly(addressOf(E), addressOf(C), "");
    }
}
