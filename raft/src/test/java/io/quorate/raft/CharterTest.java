package io.quorate.raft;

import static io.quorate.raft.Scenario.A;
import static io.quorate.raft.Scenario.B;
import static io.quorate.raft.Scenario.C;
import static io.quorate.raft.Scenario.D;
import static io.quorate.raft.Scenario.E;
import static io.quorate.raft.Scenario.charter;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Origin;
import io.quorate.raft.membership.Charter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whether a node's command line can be right for what is on its disk. */
class CharterTest {
    private final Scenario cluster = Scenario.voters(A, B, C);

    private static String conflict(Scenario scenario, Charter charter) {
        return charter.conflictWith(scenario.store(A).recovered());
    }

    @Test
    void aBlankDiskSuitsAnyCharter() {
        assertThat(conflict(cluster, charter(A, "blue", A))).isNull();
    }

    @Test
    void aClusterKeepsItsName() {
        String name = cluster.elect(A).raft(A).founding().getHistory().getClusterId();

        assertThat(conflict(cluster, charter(A, name, A, B, C))).isNull();
        assertThat(conflict(cluster, charter(A, "blue", A, B, C))).isEqualTo("--cluster-id '" + name + "', not 'blue'");
    }

    @Test
    void aRestoredDiskKeepsItsBackupsNameAndThenItsFounders() {
        Origin origin = Origin.newBuilder()
                .setClusterId("blue")
                .setDigest(ByteString.copyFromUtf8("digest"))
                .build();
        List.of(A, B, C).forEach(node -> cluster.store(node).restore(origin, List.of()));

        assertThat(conflict(cluster, charter(A, "blue", A))).isNull();
        assertThat(conflict(cluster, charter(A, "green", A))).isEqualTo("--cluster-id 'blue', not 'green'");

        cluster.restart(A, B, C).elect(A);
        assertThat(conflict(cluster, charter(A, "blue", A))).isEqualTo("--voters 1@node1,2@node2,3@node3, not 1@node1");
    }

    @Test
    void aVoterMayHaveMissedAnyChangeButOneThatLeavesItAlone() {
        cluster.elect(A).join(A, D).change(A, A, B, D);
        String conflict = "--voters 1@node1,2@node2,4@node4, not 1@node1";

        assertThat(conflict(cluster, charter(A, "", A, C, E))).isNull();
        assertThat(conflict(cluster, charter(A, "", A))).isEqualTo(conflict);
        assertThat(conflict(cluster.snapshot(A).trim(A), charter(A, "", A))).isEqualTo(conflict);
    }

    @Test
    void aVoterThatIsAloneOrBeganSoMaySaySo() {
        Scenario grown = Scenario.voters(A).elect(A).join(A, B, C).change(A, A, B, C);

        assertThat(conflict(grown, charter(A, "", A))).isNull();
        assertThat(conflict(cluster.elect(A).change(A, A), charter(A, "", A))).isNull();
    }
}
