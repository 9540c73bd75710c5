package io.quorate.jepsen.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.TopicInfo;
import java.util.function.Predicate;

/** What must come true once the faults have ended. */
final class Convergence {
    private Convergence() {}

    static void await(Stage stage) {
        Witnesses witnesses = stage.witnesses();
        long healedAt = stage.operator().view().getOffset();
        awaitClients(witnesses, "every client writes", client -> client.lastOffset() > healedAt);
        witnesses.run(() -> witnesses.clients.forEach(Client::rest));
        long restedAt = stage.operator().view().getOffset();
        awaitClients(
                witnesses, "every call ends and every watch catches up", client -> client.hasFinishedThrough(restedAt));
        stage.operator().awaitVoters();
        awaitBrokers(stage);
        stage.operator().verifyDigests();
    }

    private static void awaitClients(Witnesses witnesses, String what, Predicate<Client> test) {
        Patience.until(what, () -> assertThat(witnesses.clientsThatLack(test)).isEmpty());
    }

    static void awaitBrokers(Stage stage) {
        Patience.until("every broker is active, in sync and up to date", () -> {
            ClusterMetadata view = stage.operator().view();
            assertThat(view.getBrokersList())
                    .hasSameSizeAs(stage.fleet().brokers)
                    .allMatch(broker -> broker.getState() == BrokerInfo.State.ACTIVE);
            assertThat(view.getTopicsList())
                    .flatExtracting(TopicInfo::getPartitionsList)
                    .allMatch(partition -> partition.getIsrCount() == partition.getReplicasCount());
            assertThat(stage.witnesses().pollers)
                    .extracting(poller -> poller.latest().getOffset())
                    .allMatch(offset -> offset >= view.getOffset());
        });
    }
}
