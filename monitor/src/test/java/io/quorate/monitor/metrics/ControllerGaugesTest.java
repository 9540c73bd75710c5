package io.quorate.monitor.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.QuorumStatus.Member;
import io.quorate.proto.api.QuorumStatus.Member.Role;
import io.quorate.server.core.observe.Vitals;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ControllerGaugesTest {
    @Test
    void aLearnerThatIsToReplaceAVoterAtAnotherAddressDoesNotHideIt() {
        List<Member> members = List.of(
                member(1, Role.LEADER, 0),
                member(2, Role.FOLLOWER, 40),
                member(2, Role.LEARNER, 7),
                member(3, Role.LEARNER, 9));
        try (var metrics = new Metrics("test", null)) {
            Gauges<Vitals> gauges = ControllerGauges.in(metrics);
            for (List<Member> inSomeOrder : Collections2.permutations(members)) {
                var quorum =
                        QuorumStatus.newBuilder().addAllMembers(inSomeOrder).build();
                gauges.show(new Vitals(quorum, Role.LEADER, true, MetadataImage.EMPTY, Map.of(), 0, 0, 0, 0, false));
                assertThat(metrics.scrape(true).lines().filter(line -> line.startsWith("quorate_follower_lag")))
                        .containsExactly(
                                "quorate_follower_lag_entries{follower=\"2\"} 40.0",
                                "quorate_follower_lag_entries{follower=\"3\"} 9.0");
            }
        }
    }

    private static Member member(int id, Role role, long lag) {
        return Member.newBuilder().setId(id).setRole(role).setLag(lag).build();
    }
}
