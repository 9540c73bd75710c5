package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.metadata.FormatLevel;
import io.quorate.server.core.NodeSettings;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The controllers claim a level that this software cannot replay, so a move to it shows as the refusal to. */
class RollingUpgradeTest {
    private final SimCluster cluster = new SimCluster(1, 3);

    @BeforeEach
    void startControllers() {
        cluster.controllers.forEach(SimHost::start);
        cluster.world.runFor(3000);
    }

    private void upgrade(int index) {
        SimController controller = cluster.controllers.get(index);
        NodeSettings old = controller.settings;
        controller.crash(false);
        controller.settings = new NodeSettings(
                old.charter(),
                "next",
                FormatLevel.HIGHEST + 1,
                old.timing(),
                old.raftLimits(),
                old.callLimits(),
                old.retention(),
                old.verifyIntervalMs(),
                old.controller());
        controller.start();
        cluster.world.runFor(5000);
    }

    @Test
    void theLevelWaitsForTheLastControllerAlsoWhileThatIsDown() {
        upgrade(0);
        upgrade(1);
        cluster.controllers.get(2).crash(false);
        cluster.world.runFor(5000);
        assertThat(cluster.leader()).isPresent();

        assertThatThrownBy(() -> upgrade(2))
                .isInstanceOf(FormatLevel.TooNewException.class)
                .hasMessageContaining("Upgrade this node");
    }

    @Test
    void theLevelWaitsForABrokerAlsoWhileThatIsDown() {
        cluster.brokers.get(0).start();
        cluster.world.runFor(3000);
        cluster.brokers.get(0).crash(false);

        List.of(0, 1, 2).forEach(this::upgrade);

        assertThat(FormatLevel.of(cluster.leader().orElseThrow().node.state().image()))
                .isEqualTo(FormatLevel.HIGHEST);
    }
}
