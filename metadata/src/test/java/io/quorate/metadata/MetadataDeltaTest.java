package io.quorate.metadata;

import static io.quorate.metadata.TestLog.brokerChange;
import static io.quorate.metadata.TestLog.brokerIds;
import static io.quorate.metadata.TestLog.change;
import static io.quorate.metadata.TestLog.config;
import static io.quorate.metadata.TestLog.id;
import static io.quorate.metadata.TestLog.partition;
import static io.quorate.metadata.TestLog.record;
import static io.quorate.metadata.TestLog.registration;
import static io.quorate.metadata.TestLog.reloaded;
import static io.quorate.metadata.TestLog.removal;
import static io.quorate.metadata.TestLog.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetadataDeltaTest {
    private final TestLog log = new TestLog();

    @BeforeEach
    void createTopics() {
        log.append(record(registration(1, 0)), record(registration(2, 1)));
        log.create("t", 1, 200);
        log.create("u", 2, 1);
        log.append(config(ConfigResources.topic("t"), "k", "v"));
    }

    @Test
    void onlyWhatChangedIsListed() {
        MetadataDelta delta = log.append(
                record(change(1, 130).setLeader(2)),
                config(ConfigResources.topic("u"), "k", "v"),
                record(change(1, 5).setIsr(brokerIds(1))),
                record(partition(1, 200, 1)),
                config(ConfigResources.CLUSTER, "k", "v"),
                config(ConfigResources.broker(1), "k", "v"),
                record(brokerChange(2, 1).setFenced(false)));

        assertThat(byLogAndBySnapshot(delta)).allSatisfy(each -> {
            assertThat(each.changedTopics()).containsExactly(id(1));
            assertThat(each.changedPartitions(id(1)).asList()).containsExactly(5, 130, 200);
            assertThat(each.changedPartitions(id(2)).asList()).isEmpty();
            assertThat(each.changedBrokers()).containsExactly(2);
            assertThat(each.changedConfigs())
                    .containsExactly(ConfigResources.topic("u"), ConfigResources.broker(1), ConfigResources.CLUSTER);
            assertThat(each.removedTopics()).isEmpty();
        });
    }

    @Test
    void c5ATopicCreatedAgainShowsAsOneGoneAndOneNew() {
        Topic old = log.image.topic("t");

        MetadataDelta delta = log.append(removal(1), topic("t", 3), record(partition(3, 0, 1, 2)));

        assertThat(log.image.topic("t").configs()).isEmpty();
        assertThat(byLogAndBySnapshot(delta)).allSatisfy(each -> {
            assertThat(each.removedTopics()).containsExactly(old);
            assertThat(each.changedTopics()).containsExactly(id(3));
            assertThat(each.changedPartitions(id(3)).asList()).containsExactly(0);
        });
    }

    @Test
    void c5ATopicThatComesAndGoesInOneBatchLeavesNoTrace() {
        MetadataDelta delta = log.append(
                topic("v", 3), config(ConfigResources.topic("v"), "k", "v"), record(partition(3, 0, 9)), removal(3));

        assertThat(log.image.replicaCount(9)).isZero();
        assertThat(byLogAndBySnapshot(delta))
                .flatExtracting(each -> List.of(each.removedTopics(), each.changedTopics(), each.changedConfigs()))
                .allMatch(Collection::isEmpty);
    }

    private static List<MetadataDelta> byLogAndBySnapshot(MetadataDelta byLog) {
        return List.of(byLog, MetadataDelta.between(byLog.before(), reloaded(byLog.after())));
    }
}
