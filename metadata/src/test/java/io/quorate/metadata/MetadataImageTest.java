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
import static io.quorate.metadata.TestLog.reloaded;
import static io.quorate.metadata.TestLog.removal;
import static io.quorate.metadata.TestLog.removeAcl;
import static io.quorate.metadata.TestLog.topic;
import static io.quorate.metadata.TestLog.unregistration;
import static io.quorate.metadata.TestLog.wireId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.base.VerifyException;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.DirectoryIds;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.NoOpRecord;
import io.quorate.proto.log.Sweep;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetadataImageTest {
    private final TestLog log = new TestLog();

    @Test
    void anImageHasThePositionOfItsLastBatch() {
        MetadataRecord noOp = MetadataRecord.newBuilder()
                .setNoOp(NoOpRecord.getDefaultInstance())
                .build();
        log.append(noOp, noOp);

        assertThat(MetadataImage.EMPTY.offset()).isEqualTo(-1);
        assertThat(log.image)
                .extracting(MetadataImage::offset, MetadataImage::term, MetadataImage::timestampMs)
                .containsExactly(1L, 3L, 999L);
    }

    @Test
    void aBatchThatDoesNotFitFailsAndLeavesTheImageAlone() {
        log.append(record(registration(1, 0)));
        log.create("t", 1, 1);
        MetadataImage copy = reloaded(log.image);
        List<MetadataRecord> misfits = List.of(
                MetadataRecord.getDefaultInstance(),
                topic("t", 2),
                topic("u", 1),
                removal(2),
                record(partition(1, 2, 1)),
                record(change(1, 1)),
                record(change(1, 0).setDirectories(DirectoryIds.newBuilder().addIds(wireId(9)))),
                record(brokerChange(2, 0)),
                unregistration(1, 5),
                removeAcl(1),
                addAcl(1, "ALLOW User:a localhost READ TOPIC LITERAL t"),
                record(brokerChange(1, 5)),
                record(brokerChange(1, 0).setSweepValue(99)),
                config(ConfigResources.topic("u"), "k", "v"),
                config(ConfigResource.getDefaultInstance(), "k", "v"));

        for (MetadataRecord misfit : misfits) {
            assertThatThrownBy(() -> log.append(record(change(1, 0).setLeader(2)), misfit))
                    .isInstanceOf(VerifyException.class);
        }
        assertThatThrownBy(log::append).hasMessageContaining("no record");
        assertThatThrownBy(() -> log.image.apply(
                        Batch.newBuilder().addRecords(removal(1)).build(), 3))
                .hasMessageContaining("cannot follow");
        assertThat(log.image).isEqualTo(copy);
        assertThat(log.image.leaderCount(1)).isEqualTo(1);
    }

    @Test
    void everyChangeRaisesThePartitionEpochAndSettingTheLeaderRaisesItsEpoch() {
        log.create("t", 1, 1);

        log.append(
                record(change(1, 0).setIsr(brokerIds(1))),
                record(change(1, 0).setLeader(1)),
                record(change(1, 0).setLeader(-1)));

        assertThat(log.image.topic("t").partition(0))
                .isEqualTo(new Partition(
                        ImmutableIntArray.of(1, 2),
                        ImmutableIntArray.of(1),
                        ImmutableList.of(),
                        Partition.NO_LEADER,
                        2,
                        3,
                        Partition.Unsettled.NONE));
    }

    @Test
    void aChangeLeavesOlderImagesAloneAndSharesTheRest() {
        log.create("t", 1, 200);
        log.create("u", 2, 1);
        MetadataImage old = log.image;

        log.append(record(change(1, 70).setLeader(2)), record(partition(1, 200, 2)));

        assertThat(old.topic("t").partitionCount()).isEqualTo(200);
        assertThat(old.topic("t").partition(70).leader()).isEqualTo(1);
        assertThat(log.image.topic("t").partition(70).leader()).isEqualTo(2);
        assertThat(log.image.topic("t").changedAt()).isEqualTo(log.image.offset());
        assertThat(log.image.topic("u")).isSameAs(old.topic(id(2)));
        assertThat(log.image.topic("u").partition(0).isr())
                .isSameAs(old.topic("t").partition(0).replicas());
    }

    @Test
    void aPartitionsChangeDoesNotCountAsItsTopics() {
        log.create("t", 1, 1);

        log.append(record(change(1, 0).setLeader(2)));

        assertThat(log.image.topic("t").changedAt()).isEqualTo(1);
    }

    @Test
    void loadsFollowCreationElectionMovesAndRemoval() {
        log.create("t", 1, 3);
        log.create("u", 2, 5);
        log.append(record(change(1, 0).setLeader(2)), record(change(1, 1).setReplicas(brokerIds(0, 1))), removal(2));

        assertThat(List.of(0, 1, 2, 3)).map(log.image::replicaCount).containsExactly(1, 3, 2, 0);
        assertThat(List.of(0, 1, 2, 3)).map(log.image::leaderCount).containsExactly(0, 2, 1, 0);
        assertThat(log.image.partitionCount()).isEqualTo(3);
    }

    @Test
    void brokersAreInIdOrderAndTopicsInNameOrder() {
        IntStream.of(500, 2, 70, 2).forEach(id -> log.append(record(registration(id, 0))));
        log.append(topic("b", 1), topic("c", 2), topic("a", 3));

        assertThat(log.image.brokers()).extracting(Broker::id).containsExactly(2, 70, 500);
        assertThat(log.image.broker(3)).isNull();
        assertThat(log.image.topics()).extracting(Topic::name).containsExactly("a", "b", "c");
    }

    @Test
    void aSweepOutlivesAnAmendedRegistrationButNotANewIncarnation() {
        log.append(record(registration(1, 0).setFenced(false)));
        log.append(record(brokerChange(1, 0).setFenced(true).setSweep(Sweep.UNCLEAN_EVICTION)));

        log.append(record(registration(1, 0).setPort(1)));
        assertThat(log.image.broker(1))
                .extracting(Broker::beingEvicted, Broker::registeredAt)
                .containsExactly(true, 2L);

        log.append(record(registration(1, 3)));
        assertThat(log.image.broker(1).sweep()).isEqualTo(Sweep.NO_SWEEP);
    }

    @Test
    void directoriesAreReplayed() {
        DirectoryIds moved = DirectoryIds.newBuilder().addIds(wireId(8)).build();
        log.append(
                record(registration(1, 0).addLogDirectories(wireId(7))),
                topic("t", 1),
                record(partition(1, 0, 1).addDirectories(wireId(7))));
        assertThat(log.image.topic("t").partition(0).directories())
                .containsExactly(id(7))
                .isEqualTo(log.image.broker(1).logDirectories());

        log.append(
                record(change(1, 0).setDirectories(moved)),
                record(brokerChange(1, 0).setLogDirectories(moved)));
        assertThat(log.image.topic("t").partition(0).directories())
                .containsExactly(id(8))
                .isEqualTo(log.image.broker(1).logDirectories());
    }

    @Test
    void whatIsUnsetLeavesNoTrace() {
        log.append(feature("f", 2), config(ConfigResources.broker(1), "k", "v"));
        assertThat(log.image.features()).containsExactly(entry("f", 2));
        assertThat(log.image.brokerConfigs(1)).containsExactly(entry("k", "v"));

        log.append(feature("f", 0), config(ConfigResources.broker(1), "k", null));
        assertThat(log.image.features()).isEmpty();
        assertThat(log.image).isEqualTo(reloaded(log.image));
    }

    @Test
    void topicsWhoseNamesHaveOneHashCodeAreToldApart() {
        assertThat("Aa".hashCode()).isEqualTo("BB".hashCode());
        log.create("Aa", 1, 1);
        assertThat(log.image.topic("BB")).isNull();
        log.create("BB", 2, 2);
        log.append(config(ConfigResources.topic("Aa"), "app.key", "value"));
        assertThat(log.image.topic("Aa").configs()).containsOnlyKeys("app.key");
        assertThat(log.image.topic("BB").partitionCount()).isEqualTo(2);
        log.append(removal(1));
        assertThat(log.image.topic("Aa")).isNull();
        assertThat(log.image.topic("BB").id()).isEqualTo(id(2));
    }
}
