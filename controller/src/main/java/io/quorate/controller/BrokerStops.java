package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.TopicRules;
import io.quorate.metadata.Words;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.StopVerdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Says what stopping a broker would do to its partitions. It walks them all, and any thread may run it. */
public final class BrokerStops {
    private static final int MAX_ROWS = 20;

    private BrokerStops() {}

    /** Counts every topic, and names only those that may be shown. */
    public static StopVerdict check(MetadataImage image, int brokerId, Predicate<String> mayName) {
        Broker broker = Lookups.broker(image, brokerId);
        IntPredicate stays = id -> id != brokerId && image.isActive(id);
        int offline = 0;
        int belowMinimum = 0;
        List<String> rows = new ArrayList<>();
        for (Topic topic : image.topics()) {
            TopicRules rules = TopicRules.of(image, topic);
            for (int index = 0; index < topic.partitionCount(); index++) {
                Partition partition = topic.partition(index);
                int minimum = rules.minInSync(partition.replicas());
                int left = partition.isr().contains(broker.id())
                        ? BrokerLists.keep(partition.isr(), stays).length()
                        : minimum;
                if (left < minimum) {
                    offline += left == 0 ? 1 : 0;
                    belowMinimum += left == 0 ? 0 : 1;
                    if (rows.size() < MAX_ROWS && mayName.test(topic.name())) {
                        rows.add(topic.name() + " " + index
                                + (left == 0
                                        ? " has no other replica in sync."
                                        : " would have %d in sync, and needs %d.".formatted(left, minimum)));
                    }
                }
            }
        }
        var verdict = StopVerdict.newBuilder().setOffset(image.offset()).setSafe(offline + belowMinimum == 0);
        if (offline > 0) {
            verdict.addReasons(Words.count(offline, "partition") + " would go offline.");
        }
        if (belowMinimum > 0) {
            verdict.addReasons(
                    Words.count(belowMinimum, "partition") + " would be below " + TopicKeys.MIN_IN_SYNC + ".");
        }
        return verdict.addAllReasons(rows).build();
    }
}
