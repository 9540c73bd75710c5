package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.client.QuorateException;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Address;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MembershipIT extends ClusterTest {
    private WriteLoad load;

    /** Makes the change with the command, and sees the removed controllers stop and the writes go on. */
    private void change(List<String> add, Integer... remove) {
        var options = new ArrayList<Object>();
        add.forEach(voter -> options.addAll(List.of("--add", voter)));
        Stream.of(remove).forEach(id -> options.addAll(List.of("--remove", id)));
        if (remove.length > 0) {
            options.add("--yes");
        }
        String printed =
                cluster.ask("quorum change", options.toArray()).succeeds().stdout();
        for (int id : remove) {
            assertThat(cluster.controller(id).succeeds().stderr()).contains("has been removed from the quorum");
            cluster.forget(id);
        }
        assertThat(printed).contains("--voters " + cluster.voters() + "\n");
        cluster.awaitVoters();
        load.awaitProgress();
    }

    private void finish() {
        load.stop();
        load.audit();
        cluster.awaitEverywhere(
                "the broker is active", view -> view.getBrokers(0).getState() == BrokerInfo.State.ACTIVE);
        assertThat(cluster.broker(1).stderr()).doesNotContain("fenced");
    }

    /** The client and the broker were only ever given the address of the first controller, which is the first to go. */
    @Test
    void m3_aQuorumGrowsToSevenAndShrinksToAnotherOneWhileItServes() {
        start(1);
        cluster.startBrokers(1);
        load = new WriteLoad(cluster);

        change(List.of(cluster.join(2), cluster.join(3)));
        change(List.of(cluster.join(4), cluster.join(5)));
        change(List.of(cluster.join(6), cluster.join(7)));
        cluster.admin.transferLeadership(1);
        change(List.of(), 1, 2);
        change(List.of(), 3, 4);
        cluster.admin.transferLeadership(5);
        change(List.of(), 5, 6);

        finish();
    }

    @Test
    void m2_votersAreReplacedAndMovedAndABadChangeIsRefused() {
        start(3);
        cluster.startBrokers(1);
        load = new WriteLoad(cluster);

        // The leader, by a namesake elsewhere.
        int id = cluster.leader();
        Command former = cluster.controller(id);
        Path formerDisk = cluster.dataDir(id);
        Address formerAddress = cluster.controllerAddress(id);
        change(List.of(cluster.join(id)));
        assertThat(former.succeeds().stderr()).contains("has been removed");
        assertThat(cluster.runController(id, formerDisk, "--join", cluster.quorum(), "--listen", formerAddress)
                        .succeeds()
                        .stderr())
                .contains("has been removed");

        int moved = cluster.anyFollower();
        String movedTo = cluster.move(moved);
        eventually(() -> assertThat(cluster.controller(moved).stderr()).contains("quorum change --add " + movedTo));
        change(List.of(movedTo));

        cluster.ask("quorum change --add 4@" + Ports.next()).fails(1, "INVALID_QUORUM_SIZE", "not 4");
        cluster.ask("quorum change --remove 1 --remove 2").fails(2, "--yes");
        assertRefused(ChangeQuorum.newBuilder().addRemove(9), Reason.VOTER_NOT_FOUND);
        assertRefused(
                ChangeQuorum.newBuilder().putAdd(1, cluster.controllerAddress(2).toString()), Reason.DUPLICATE_VOTER);
        assertRefused(ChangeQuorum.newBuilder().putAdd(1, "0.0.0.0:1"), Reason.INVALID_REQUEST);
        assertRefused(ChangeQuorum.newBuilder().addRemove(1).addRemove(2).setIfVersion(0), Reason.QUORUM_CHANGED);
        cluster.ask("quorum change --timeout 3s --add " + moved + "@" + Ports.next())
                .fails(1, "VOTER_NOT_READY", "is at " + cluster.controllerAddress(moved));

        int dead = cluster.anyFollower();
        cluster.controller(dead).close();
        assertRefused(ChangeQuorum.newBuilder().addAllRemove(cluster.runningControllers()), Reason.NO_LIVE_MAJORITY);
        cluster.forget(dead);
        cluster.ask("quorum change --yes --remove " + dead + " --add " + cluster.join(4))
                .succeeds();
        cluster.awaitVoters();

        finish();
    }

    private void assertRefused(ChangeQuorum.Builder change, Reason reason) {
        assertThatThrownBy(() -> cluster.admin.changeQuorum(change.build()))
                .isInstanceOfSatisfying(
                        QuorateException.class,
                        refusal -> assertThat(refusal.reason()).isEqualTo(reason));
    }
}
