package io.quorate.metadata;

import static io.quorate.metadata.TestLog.brokerIds;
import static io.quorate.metadata.TestLog.change;
import static io.quorate.metadata.TestLog.partition;
import static io.quorate.metadata.TestLog.record;
import static io.quorate.metadata.TestLog.reloaded;
import static io.quorate.metadata.TestLog.removal;
import static io.quorate.metadata.TestLog.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.BrokerIds;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PartitionCountsTest {
    private static final int TOPICS = 4;

    @Property(tries = 100)
    void keptCountsEqualAFullCountInEveryImageOfARandomHistory(@ForAll long seed) {
        var random = new Random(seed);
        int[] sizes = new int[TOPICS];
        var images = new ArrayList<MetadataImage>();
        MetadataImage latest = MetadataImage.EMPTY;
        while (images.size() < 40) {
            var batch = Batch.newBuilder().setBaseOffset(latest.offset() + 1);
            for (int steps = 1 + random.nextInt(6); steps > 0; steps--) {
                step(random, sizes).forEach(batch::addRecords);
            }
            latest = latest.apply(batch.build(), 1);
            images.add(latest);
        }
        images.add(reloaded(latest));

        // Only now, so that a later batch that changed an earlier image's counts would show.
        for (MetadataImage image : images) {
            assertThat(List.of(image.offlineCount(), image.underReplicatedCount(), image.movingCount()))
                    .containsExactly(
                            count(image, partition -> partition.leader() == Partition.NO_LEADER),
                            count(image, Partition::underReplicated),
                            count(image, Partition::moving));
        }
    }

    private static Stream<MetadataRecord> step(Random random, int[] sizes) {
        int id = random.nextInt(TOPICS);
        int choice = random.nextInt(20);
        if (sizes[id] == 0) {
            return Stream.of(topic("t" + id, id), added(random, id, sizes[id]++));
        } else if (choice == 0) {
            sizes[id] = 0;
            return Stream.of(removal(id));
        } else if (choice < 5) {
            return Stream.of(added(random, id, sizes[id]++));
        }
        PartitionChangeRecord.Builder change = change(id, random.nextInt(sizes[id]));
        switch (random.nextInt(4)) {
            case 0 -> change.setLeader(random.nextInt(3) - 1);
            case 1 -> change.setIsr(someBrokers(random));
            case 2 -> change.setReplicas(someBrokers(random)).setAdding(someBrokers(random));
            default -> change.setAdding(brokerIds()).setRemoving(random.nextBoolean() ? brokerIds() : brokerIds(0));
        }
        return Stream.of(record(change));
    }

    private static MetadataRecord added(Random random, int topicId, int index) {
        return record(partition(topicId, index, 0, 1, 2)
                .setLeader(random.nextInt(3) - 1)
                .clearIsr()
                .addAllIsr(someBrokers(random).getIdsList()));
    }

    private static BrokerIds someBrokers(Random random) {
        return brokerIds(IntStream.range(0, random.nextInt(4)).toArray());
    }

    private static int count(MetadataImage image, Predicate<Partition> condition) {
        return (int) Streams.stream(image.topics())
                .flatMap(topic -> IntStream.range(0, topic.partitionCount()).mapToObj(topic::partition))
                .filter(condition)
                .count();
    }
}
