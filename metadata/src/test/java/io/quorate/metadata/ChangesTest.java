package io.quorate.metadata;

import static io.quorate.metadata.TestLog.addAcl;
import static io.quorate.metadata.TestLog.brokerChange;
import static io.quorate.metadata.TestLog.brokerIds;
import static io.quorate.metadata.TestLog.change;
import static io.quorate.metadata.TestLog.config;
import static io.quorate.metadata.TestLog.feature;
import static io.quorate.metadata.TestLog.id;
import static io.quorate.metadata.TestLog.partition;
import static io.quorate.metadata.TestLog.record;
import static io.quorate.metadata.TestLog.registration;
import static io.quorate.metadata.TestLog.removal;
import static io.quorate.metadata.TestLog.topic;
import static io.quorate.metadata.TestLog.unregistration;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.log.Sweep;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangesTest {
    private final TestLog log = new TestLog();

    @Test
    void aNewTopicIsOneChangeWithItsConfigsAndPartitions() {
        log.append(
                topic("t", 1),
                config(ConfigResources.topic("t"), "k", "v"),
                record(partition(1, 0, 1)),
                record(partition(1, 1, 2)));

        assertTypes(Change.Type.TOPIC_CREATED);
        Change created = log.changes.get(0);
        assertThat(created).extracting(Change::getOffset, Change::getTopic).containsExactly(3L, "t");
        assertThat(created.getTopicInfo().getConfigsMap()).containsExactly(entry("k", "v"));
        assertThat(created.getTopicInfo().getPartitionsList())
                .extracting(PartitionInfo::getLeader)
                .containsExactly(1, 2);
    }

    @Test
    void changesComeInLogOrderAndOnceForEachThing() {
        log.create("t", 1, 2);
        log.append(
                addAcl(1, "ALLOW User:a * READ TOPIC LITERAL t"),
                record(change(1, 1).setLeader(2)),
                record(partition(1, 2, 1)),
                record(change(1, 1).setIsr(brokerIds(2))),
                record(partition(1, 3, 1)),
                config(ConfigResources.topic("t"), "k", null));

        assertTypes(
                Change.Type.ACL_ADDED,
                Change.Type.PARTITION_CHANGED,
                Change.Type.PARTITIONS_ADDED,
                Change.Type.CONFIG_CHANGED);
        assertThat(log.changes.get(1).getPartition().getIsrList()).containsExactly(2);
        assertThat(log.changes.get(2).getTopicInfo().getPartitionsList())
                .extracting(PartitionInfo::getIndex)
                .containsExactly(2, 3);
        assertThat(log.changes.get(3).getConfig().hasValue()).isFalse();
    }

    @Test
    void aBrokerShowsEachStateAndNoneOfTheBookkeeping() {
        log.append(
                feature("f", 1),
                record(registration(1, 0)),
                record(brokerChange(1, 0).setSweep(Sweep.UNCLEAN_RESTART)));
        assertTypes(Change.Type.BROKER_REGISTERED);
        log.append(record(brokerChange(1, 0).setSweep(Sweep.NO_SWEEP)));
        assertTypes();
        log.append(record(brokerChange(1, 0).setFenced(false)));
        assertTypes(Change.Type.BROKER_UNFENCED);
        log.append(record(brokerChange(1, 0).setShuttingDown(true)));
        assertTypes(Change.Type.BROKER_SHUTTING_DOWN);
        log.append(record(brokerChange(1, 0).setFenced(true)));
        assertTypes(Change.Type.BROKER_FENCED);
        assertThat(log.append(unregistration(1, 0)).changedBrokers()).containsExactly(1);
        assertTypes(Change.Type.BROKER_UNREGISTERED);
    }

    @Test
    void c5ATopicCreatedAgainGoesAndComesAndAShortLivedOneNeverShows() {
        log.create("t", 1, 1);
        log.append(config(ConfigResources.topic("t"), "k", "v"), removal(1), topic("t", 2), topic("u", 3), removal(3));

        assertTypes(Change.Type.TOPIC_DELETED, Change.Type.TOPIC_CREATED);
        assertThat(log.changes)
                .extracting(change -> Uuids.parse(change.getTopicInfo().getId()))
                .containsExactly(id(1), id(2));
    }

    @Test
    void noChangeShowsASecret() {
        log.append(config(ConfigResources.broker(1), "listener.name.a.ssl.key.password", "s3cret"));

        assertThat(ImmutableList.copyOf(Changes.ofImage(log.image)))
                .isEqualTo(log.changes)
                .extracting(change -> change.getConfig().getValue())
                .containsExactly("[hidden]");
    }

    @Test
    void aLargeTopicIsSplitIntoChangesOfAtMostOneMebibyte() {
        MetadataImage large = TestLog.large();
        List<Change> changes = Streams.stream(Changes.ofImage(large))
                .filter(change -> change.getTopic().equals("wide"))
                .toList();

        assertThat(changes).extracting(Change::getSerializedSize).allMatch(size -> size <= 1 << 20);
        assertThat(changes.stream().map(Change::getType).distinct())
                .containsExactly(Change.Type.TOPIC_CREATED, Change.Type.CONFIG_CHANGED, Change.Type.PARTITIONS_ADDED);
        assertThat(changes.get(0).getTopicInfo().getConfigsCount()
                        + changes.stream().filter(Change::hasConfig).count())
                .isEqualTo(large.topic("wide").configs().size());
        assertThat(changes.stream()
                        .flatMap(change -> change.getTopicInfo().getPartitionsList().stream())
                        .map(PartitionInfo::getIndex)
                        .toList())
                .isEqualTo(IntStream.range(0, 10_000).boxed().toList());
    }

    private void assertTypes(Change.Type... types) {
        assertThat(log.changes).extracting(Change::getType).containsExactly(types);
    }
}
