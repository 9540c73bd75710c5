package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Request;
import org.junit.jupiter.api.Test;

class QuorumChangeTest {
    private final StoryCluster cluster = new StoryCluster();

    @Test
    void theQuorumIsNotLeftToAVoterThatAnswersButWhoseDiskHangs() {
        SimController hung = cluster.follower();
        var shrink = ChangeQuorum.newBuilder();
        cluster.others(hung).forEach(other -> shrink.addRemove(other.nodeId));
        Request request = Request.newBuilder().setChangeQuorum(shrink).build();
        hung.logWriter.hung = true;
        cluster.write(cluster.padding(1));
        cluster.world.runFor(2 * StoryCluster.ELECTION_MS);

        assertThat(cluster.await(cluster.ask(cluster.leader(), request))
                        .getFailure()
                        .getReason())
                .isEqualTo(Reason.NO_LIVE_MAJORITY);
        cluster.write(cluster.padding(1));

        hung.logWriter.hung = false;
        cluster.write(request);
        cluster.until(hung::leads);
    }
}
