package io.quorate.metadata;

import static com.google.common.base.Verify.verify;

import com.google.protobuf.ByteString;
import io.quorate.proto.Messages;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.ImageChunk;
import io.quorate.proto.log.TopicSlice;
import java.util.List;
import java.util.function.UnaryOperator;

/** Turns an image into a backup, and a backup into the image that it holds or that a restore starts from. */
public final class Backups {
    /** How far a restore moves the offset, to pass whatever the lost quorum wrote after the backup. */
    public static final long OFFSET_MARGIN = 1_000_000_000_000L;

    /** The same for leader and partition epochs. They have 31 bits, which is room for about 200 restores. */
    public static final int EPOCH_MARGIN = 10_000_000;

    /** The same for producer ids. */
    public static final long PRODUCER_ID_MARGIN = 1_000_000_000_000L;

    /** Leaves the restored cluster a margin's worth of epochs to use. */
    private static final int MAX_RESTORED_EPOCH = Integer.MAX_VALUE - EPOCH_MARGIN;

    private Backups() {}

    public static Backup of(MetadataImage image, History history, List<Uuid> ancestors) {
        var backup = Backup.newBuilder()
                .setOffset(image.offset())
                .setHistory(history)
                .addAllAncestors(ancestors);
        ImageChunks.of(image).forEachRemaining(chunk -> backup.addImageChunks(chunk.toByteString()));
        return backup.build();
    }

    /** The image as it was saved. */
    public static MetadataImage image(Backup backup) {
        MetadataImage image = load(backup, UnaryOperator.identity());
        verify(image.offset() == backup.getOffset(), "its image is at %s, not %s", image.offset(), backup.getOffset());
        return image;
    }

    /**
     * The image with its offset and epochs moved ahead by that many margins.
     *
     * @throws IllegalArgumentException if an epoch has no room for that
     */
    public static MetadataImage movedAhead(Backup backup, int margins) {
        long offset = Math.addExact(backup.getOffset(), margins * OFFSET_MARGIN);
        long nextProducerId = image(backup).standing().producerIds().getNextProducerId() + margins * PRODUCER_ID_MARGIN;
        return load(backup, chunk -> {
            ImageChunk.Builder moved = chunk.toBuilder();
            if (chunk.getLast() && margins > 0) {
                // Also if the backup has none: the first may have been given out after it.
                moved.addStandingBuilder().getProducerIdsBuilder().setNextProducerId(nextProducerId);
            }
            if (chunk.hasPosition()) {
                // The new quorum counts its terms from the start.
                moved.getPositionBuilder().setOffset(offset).setTerm(0);
            }
            for (TopicSlice.Builder topic : moved.getTopicsBuilderList()) {
                // So that a conditional write that rests on a read of the old history is refused.
                topic.setChangedAt(offset);
                for (int row = 0; row < topic.getLeadersCount(); row++) {
                    topic.setLeaderEpochs(row, ahead(topic.getLeaderEpochs(row), margins, topic));
                    topic.setPartitionEpochs(row, ahead(topic.getPartitionEpochs(row), margins, topic));
                }
            }
            return moved.build();
        });
    }

    private static int ahead(int epoch, int margins, TopicSlice.Builder topic) {
        long moved = epoch + (long) margins * EPOCH_MARGIN;
        if (moved > MAX_RESTORED_EPOCH) {
            throw new IllegalArgumentException(
                    "Topic %s has an epoch of %d, which is too high to be moved ahead. Restore a backup without that topic, or an earlier one."
                            .formatted(Refusal.quote(topic.getName()), epoch));
        }
        return (int) moved;
    }

    private static MetadataImage load(Backup backup, UnaryOperator<ImageChunk> edit) {
        var loader = new ImageLoader();
        for (ByteString chunk : backup.getImageChunksList()) {
            loader.add(edit.apply(Messages.parse(ImageChunk.parser(), chunk)));
        }
        return loader.finish();
    }
}
