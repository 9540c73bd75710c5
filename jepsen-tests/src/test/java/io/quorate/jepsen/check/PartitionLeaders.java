package io.quorate.jepsen.check;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.api.TopicInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks that a partition has one leader in each of its leader epochs, whoever says so. */
public final class PartitionLeaders {
    private record Reign(String topicId, int partition, int leaderEpoch) {}

    private final Map<Reign, Integer> leaders = new HashMap<>();

    public void see(String topicId, int partition, int leaderEpoch, int leader) {
        var reign = new Reign(topicId, partition, leaderEpoch);
        int first = leaders.computeIfAbsent(reign, unseen -> leader);
        verify(first == leader, "Brokers %s and %s both lead in %s", first, leader, reign);
    }

    public void seeAll(List<TopicInfo> topics) {
        for (TopicInfo topic : topics) {
            topic.getPartitionsList()
                    .forEach(partition -> see(
                            topic.getId(), partition.getIndex(), partition.getLeaderEpoch(), partition.getLeader()));
        }
    }
}
