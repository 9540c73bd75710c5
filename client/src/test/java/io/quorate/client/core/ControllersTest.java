package io.quorate.client.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.History;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Uuid;
import io.quorate.transport.Address;
import java.util.List;
import org.junit.jupiter.api.Test;

class ControllersTest {
    private final Address named = new Address("named", 1);
    private final Controllers controllers = new Controllers(List.of(named), null);

    @Test
    void followsARestoreToItsAddressesAndThenRefusesTheOldHistory() {
        NodeStatus old = status(1, 50)
                .setControllersVersion(4)
                .putControllers(1, "old:1")
                .build();
        assertThat(controllers.learn(old)).isNull();

        assertThat(controllers.learn(
                        status(2, 1000, 1).putControllers(1, "new:1").build()))
                .isNull();

        assertThat(controllers.all()).containsExactly(named, new Address("new", 1));
        assertThat(controllers.isSuperseded(old)).isTrue();
        assertThat(controllers.learn(old)).contains("is from before the restore");
        assertThat(controllers.history().getFoundingId()).isEqualTo(id(2));
    }

    @Test
    void aBrokerThatStartsDoesNotTakeARestoredQuorumsEmptyLearnerForAStranger() {
        var starting = new Controllers(List.of(named), Lineage.of(status(1, 50).build()));

        assertThat(starting.learn(status(2, -1, 1).build())).isNull();
        assertThat(starting.history().getFoundingId()).isEqualTo(id(2));
    }

    @Test
    void aSecondRestoreMustNameEveryHistoryThatWasFollowed() {
        assertThat(controllers.learn(status(3, 2000, 2, 1).build())).isNull();

        assertThat(controllers.learn(status(4, 9000, 1).build()))
                .endsWith("without --supersedes "
                        + "00000000-0000-0000-0000-000000000003,00000000-0000-0000-0000-000000000002");
        assertThat(controllers.learn(status(4, 9000, 3, 1).build()))
                .endsWith("without --supersedes 00000000-0000-0000-0000-000000000002");
        assertThat(controllers.learn(status(4, 9000, 3, 2, 1).build())).isNull();
    }

    @Test
    void refusesAStrangerAndARestoreThatWouldMoveItBack() {
        assertThat(controllers.learn(status(1, 5000).build())).isNull();
        NodeStatus.Builder renamed = status(2, 9000, 1);
        renamed.getHistoryBuilder().setClusterId("another");

        assertThat(controllers.learn(status(2, 9000).build()))
                .startsWith("belongs to")
                .doesNotContain("--supersedes");
        assertThat(controllers.learn(renamed.build())).startsWith("belongs to cluster 'another'");
        assertThat(controllers.learn(status(2, 4000, 1).build())).contains("not past 5000");
        assertThat(controllers.history().getFoundingId()).isEqualTo(id(1));
    }

    @Test
    void looksBeyondTheNamedAddressesOnlyWhileAllOfThemHaveLeftTheQuorum() {
        assertThat(controllers.learn(status(1, 1).putControllers(1, "alias:1").build()))
                .isNull();
        assertThat(controllers.named()).containsExactly(named);

        assertThat(controllers.learn(status(1, 2).putControllers(1, "named:1").build()))
                .isNull();
        assertThat(controllers.learn(status(1, 3).putControllers(2, "other:1").build()))
                .isNull();
        assertThat(controllers.named()).containsExactly(named, new Address("other", 1));

        assertThat(controllers.learn(status(1, 4)
                        .putControllers(1, "named:1")
                        .putControllers(2, "other:1")
                        .build()))
                .isNull();
        assertThat(controllers.named()).containsExactly(named);
    }

    private static NodeStatus.Builder status(int founding, long offset, int... ancestors) {
        var status = NodeStatus.newBuilder()
                .setOffset(offset)
                .setHistory(History.newBuilder().setClusterId("shop").setFoundingId(id(founding)));
        for (int ancestor : ancestors) {
            status.addAncestors(id(ancestor));
        }
        return status;
    }

    private static Uuid id(int number) {
        return Uuid.newBuilder().setLow(number).build();
    }

    @Test
    void aLaterVersionCountsThoughItListsTheSameAddresses() {
        assertThat(controllers.learn(status(1, 1).putControllers(1, "new:1").build()))
                .isNull();
        assertThat(controllers.learn(status(1, 2)
                        .setControllersVersion(2)
                        .putControllers(1, "new:1")
                        .build()))
                .isNull();
        assertThat(controllers.learn(status(1, 1).putControllers(1, "old:1").build()))
                .isNull();
        assertThat(controllers.all()).containsExactly(named, new Address("new", 1));
    }
}
