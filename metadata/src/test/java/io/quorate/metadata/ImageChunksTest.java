package io.quorate.metadata;

import static io.quorate.metadata.TestLog.addAcl;
import static io.quorate.metadata.TestLog.brokerChange;
import static io.quorate.metadata.TestLog.brokerIds;
import static io.quorate.metadata.TestLog.change;
import static io.quorate.metadata.TestLog.config;
import static io.quorate.metadata.TestLog.feature;
import static io.quorate.metadata.TestLog.partition;
import static io.quorate.metadata.TestLog.record;
import static io.quorate.metadata.TestLog.registration;
import static io.quorate.metadata.TestLog.reloaded;
import static io.quorate.metadata.TestLog.topic;
import static io.quorate.metadata.TestLog.wireId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.VerifyException;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.quorate.proto.log.ConfigSweepRecord;
import io.quorate.proto.log.ImageChunk;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.Sweep;
import java.util.List;
import org.junit.jupiter.api.Test;

class ImageChunksTest {
    private static final MetadataImage LARGE = TestLog.large();

    @Test
    void theEmptyImageIsOneChunk() {
        assertThat(ImageChunks.of(MetadataImage.EMPTY)).toIterable().hasSize(1);
        assertThat(reloaded(MetadataImage.EMPTY)).isEqualTo(MetadataImage.EMPTY);
    }

    @Test
    void everyKindOfContentSurvives() {
        TestLog log = new TestLog();
        log.append(feature("f", 1), record(registration(1, 1).addLogDirectories(wireId(7))), topic("empty", 2));
        log.append(record(brokerChange(1, 1).setShuttingDown(true).setSweep(Sweep.CLEAN_EVICTION)));
        log.append(topic("t", 1), record(partition(1, 0, 1).addDirectories(wireId(7))), record(partition(1, 1, 2, 1)));
        log.append(record(change(1, 1).setLeader(-1).setIsr(brokerIds())), record(change(1, 1)));
        log.append(
                record(change(1, 1).setEligible(brokerIds(2)).setLastLeader(2).setRecovering(true)),
                record(change(1, 1).setAdding(brokerIds(1)).setRemoving(brokerIds(2))),
                addAcl(1, "ALLOW User:a * READ TOPIC LITERAL t"),
                MetadataRecord.newBuilder()
                        .setConfigSweep(ConfigSweepRecord.newBuilder().setUnderWay(true))
                        .build());
        List.of(
                        ConfigResources.topic("t"),
                        ConfigResources.CLUSTER,
                        ConfigResources.broker(1),
                        ConfigResources.broker(2))
                .forEach(resource -> log.append(config(resource, "k", resource.getName())));

        assertThat(reloaded(log.image)).isEqualTo(log.image);
    }

    @Test
    void noChunkPassesOneMebibyteWhateverTheData() {
        List<ImageChunk> chunks = ImmutableList.copyOf(ImageChunks.of(LARGE));

        assertThat(chunks)
                .hasSizeGreaterThan(4)
                .extracting(ImageChunk::getSerializedSize)
                .allMatch(size -> size <= 1 << 20);
        assertThat(reloaded(LARGE)).isEqualTo(LARGE);
    }

    @Test
    void equalImagesGiveEqualChunksHoweverTheyWereBuilt() {
        TestLog forwards = new TestLog();
        TestLog backwards = new TestLog();
        // The names have equal hash codes, and so have the keys.
        List<MetadataRecord> records = List.of(
                topic("Aa", 1),
                topic("BB", 2),
                config(ConfigResources.CLUSTER, "Aa", ""),
                config(ConfigResources.CLUSTER, "BB", ""));
        forwards.append(records);
        backwards.append(Lists.reverse(records));

        assertThat(ImageChunks.of(forwards.image).next().toByteString())
                .isEqualTo(ImageChunks.of(backwards.image).next().toByteString());
    }

    @Test
    void partOfAnImageNeverPassesForTheWhole() {
        List<ImageChunk> chunks = ImmutableList.copyOf(ImageChunks.of(LARGE));
        ImageLoader loader = new ImageLoader();
        loader.add(chunks.get(0));

        assertThatThrownBy(loader::finish).isInstanceOf(VerifyException.class);
        assertThatThrownBy(() -> loader.add(chunks.get(0))).isInstanceOf(VerifyException.class);
        assertThatThrownBy(() -> loader.add(chunks.get(2))).isInstanceOf(VerifyException.class);
    }
}
