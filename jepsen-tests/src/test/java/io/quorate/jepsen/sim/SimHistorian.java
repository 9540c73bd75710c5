package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import io.quorate.jepsen.check.Ledger;
import io.quorate.jepsen.check.State;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.PastChange;
import io.quorate.proto.api.PastChanges;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Request;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Asks about a topic's past, and holds the answers against the model. */
final class SimHistorian {
    private final SimCluster cluster;

    SimHistorian(SimCluster cluster) {
        this.cluster = cluster;
    }

    void lookBack() {
        Ledger ledger = cluster.log.ledger;
        String topic = cluster.world.pick(List.of("a", "b"));
        long offset = cluster.world.random().nextLong(Math.max(1, cluster.log.lastOffset()));
        ask(
                Read.newBuilder()
                        .setDescribeTopics(
                                DescribeTopics.newBuilder().addNames(topic).setAt(offset)),
                answer -> {
                    State then = ledger.at(ledger.batches().floorKey(offset));
                    verify(
                            answer.getTopicDescriptions()
                                    .getTopicsList()
                                    .equals(Collections.singletonList(
                                            then.topics().get(topic))),
                            "%s is not so at %s",
                            answer,
                            then);
                    cluster.world.reached.add("a read of the past");
                });
        ask(
                Read.newBuilder().setListHistory(ListHistory.newBuilder().setSubject(ConfigResources.topic(topic))),
                answer -> check(topic, answer.getPastChanges()));
    }

    private void check(String topic, PastChanges history) {
        Ledger ledger = cluster.log.ledger;
        List<Long> due =
                ledger.batches().subMap(history.getCompleteAfter(), false, history.getOffset(), true).keySet().stream()
                        .filter(offset -> !Objects.equals(
                                ledger.before(offset).topics().get(topic),
                                ledger.at(offset).topics().get(topic)))
                        .toList();
        verify(
                history.getChangesList().stream()
                        .map(PastChange::getOffset)
                        .distinct()
                        .toList()
                        .equals(due),
                "%s is not %s",
                history,
                due);
        for (PastChange change : history.getChangesList()) {
            if (change.getAfter().hasPartition()) {
                int index = change.getAfter().getPartition().getIndex();
                verify(
                        change.getBefore()
                                        .getPartition()
                                        .equals(ledger.before(change.getOffset())
                                                .topics()
                                                .get(topic)
                                                .getPartitions(index))
                                && change.getAfter()
                                        .getPartition()
                                        .equals(ledger.at(change.getOffset())
                                                .topics()
                                                .get(topic)
                                                .getPartitions(index))
                                && !change.getWhy().isEmpty(),
                        "%s is not what happened",
                        change);
                cluster.world.reached.add("a history");
            }
        }
    }

    private void ask(Read.Builder read, Consumer<Answer> check) {
        cluster.operator.command(
                Request.newBuilder().setRead(read).build(), 1, reply -> check.accept(reply.getAnswer()));
    }
}
