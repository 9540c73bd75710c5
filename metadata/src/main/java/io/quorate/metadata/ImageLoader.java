package io.quorate.metadata;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.ConfigEntry;
import io.quorate.proto.log.ConfigSlice;
import io.quorate.proto.log.ImageChunk;
import io.quorate.proto.log.ImagePosition;
import io.quorate.proto.log.TopicSlice;
import io.quorate.proto.log.UnsettledPartition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Builds one image from the chunks that {@link ImageChunks} wrote. A chunk that is missing, repeated or out of order
 * fails with {@code VerifyException}, so part of an image never passes for the whole.
 */
public final class ImageLoader {
    private @Nullable ImageEditor editor;
    private @Nullable Uuid lastTopicId;
    private int chunkCount;
    private boolean complete;

    public void add(ImageChunk chunk) {
        verify(!complete, "chunk %s follows the image's last", chunk.getIndex());
        verify(chunk.getIndex() == chunkCount, "chunk %s came where %s is next", chunk.getIndex(), chunkCount);
        if (editor == null) {
            verify(chunk.hasPosition(), "the first chunk has no position");
            ImagePosition at = chunk.getPosition();
            editor = new ImageEditor(MetadataImage.EMPTY, at.getOffset(), at.getTerm(), at.getTimestampMs());
            editor.configSweepAt = chunk.hasConfigSweepAt() ? chunk.getConfigSweepAt() : -1;
        }
        load(chunk, editor);
        chunkCount++;
        complete = chunk.getLast();
    }

    public MetadataImage finish() {
        verify(complete, "the image goes on after its %s chunks", chunkCount);
        return verifyNotNull(editor).finish();
    }

    private void load(ImageChunk chunk, ImageEditor image) {
        chunk.getFeaturesList().forEach(image::setFeature);
        chunk.getBrokersList().forEach(state -> image.putBroker(new Broker(state)));
        chunk.getAclsList().forEach(image::addAcl);
        chunk.getStandingList().forEach(image::replay);
        for (ConfigSlice slice : chunk.getConfigsList()) {
            for (ConfigEntry config : slice.getEntriesList()) {
                image.setConfig(slice.getResource(), config.getKey(), config.getValue());
            }
        }
        List<ImmutableIntArray> brokerLists =
                chunk.getBrokerListsList().stream().map(image.shared::brokers).toList();
        List<ImmutableList<UUID>> directoryLists = chunk.getDirectoryListsList().stream()
                .map(list -> image.shared.directories(list.getIdsList()))
                .toList();
        for (TopicSlice slice : chunk.getTopicsList()) {
            loadHeadingAndConfigs(slice, image);
            Map<Integer, Partition.Unsettled> unsettled = unsettledByRow(slice, brokerLists);
            for (int i = 0; i < slice.getLeadersCount(); i++) {
                Partition partition = new Partition(
                        brokerLists.get(slice.getReplicas(i)),
                        brokerLists.get(slice.getIsrs(i)),
                        directoryLists.get(slice.getDirectories(i)),
                        slice.getLeaders(i),
                        slice.getLeaderEpochs(i),
                        slice.getPartitionEpochs(i),
                        unsettled.getOrDefault(i, Partition.Unsettled.NONE));
                image.addPartition(slice.getTopicId(), partition, slice.getChangedAt());
            }
        }
    }

    private static Map<Integer, Partition.Unsettled> unsettledByRow(TopicSlice slice, List<ImmutableIntArray> lists) {
        Map<Integer, Partition.Unsettled> byRow = new HashMap<>();
        for (UnsettledPartition partition : slice.getUnsettledList()) {
            byRow.put(
                    partition.getRow(),
                    new Partition.Unsettled(
                            lists.get(partition.getEligible()),
                            lists.get(partition.getAdding()),
                            lists.get(partition.getRemoving()),
                            partition.getLastLeader(),
                            partition.getRecovering()));
        }
        return byRow;
    }

    private void loadHeadingAndConfigs(TopicSlice slice, ImageEditor image) {
        if (!slice.getTopicId().equals(lastTopicId)) {
            lastTopicId = slice.getTopicId();
            image.addTopic(slice.getName(), slice.getTopicId(), slice.getChangedAt());
            if (slice.getProtected()) {
                image.protect(slice.getTopicId(), true);
            }
        }
        for (ConfigEntry config : slice.getConfigsList()) {
            image.setTopicConfig(slice.getName(), config.getKey(), config.getValue(), slice.getChangedAt());
        }
    }
}
