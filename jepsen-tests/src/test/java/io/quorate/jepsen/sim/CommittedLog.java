package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import io.quorate.jepsen.check.CacheCheck;
import io.quorate.jepsen.check.Ledger;
import io.quorate.jepsen.check.PartitionLeaders;
import io.quorate.metadata.Answers;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Queries;
import io.quorate.proto.Messages;
import io.quorate.proto.api.DescribeCluster;
import io.quorate.proto.api.Read;
import io.quorate.proto.log.Batch;
import io.quorate.proto.raft.Entry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** The one true history: every entry that any node has committed, and the image after each batch. */
final class CommittedLog {
    final Ledger ledger = new Ledger();
    final PartitionLeaders leaders = new PartitionLeaders();
    private final List<Entry> entries = new ArrayList<>();
    /** By offset + 1. Null within a batch. */
    private final List<MetadataImage> images = Lists.newArrayList(MetadataImage.EMPTY);

    long lastIndex() {
        return entries.size();
    }

    long lastOffset() {
        return ledger.last().offset();
    }

    Entry entry(long index) {
        return entries.get((int) index - 1);
    }

    MetadataImage imageAt(long offset) {
        MetadataImage image = offset + 1 < images.size() ? images.get((int) offset + 1) : null;
        verify(image != null, "Offset %s ends no committed batch", offset);
        return image;
    }

    Collection<MetadataImage> imagesFrom(long offset) {
        return Collections2.filter(images.subList((int) offset + 1, images.size()), Objects::nonNull);
    }

    void add(Entry entry) {
        entries.add(entry);
        if (entry.hasData()) {
            Batch batch = Messages.parse(Batch.parser(), entry.getData());
            MetadataImage image = imageAt(lastOffset()).apply(batch, entry.getTerm());
            ledger.add(batch);
            images.addAll(Collections.nCopies(batch.getRecordsCount() - 1, null));
            images.add(image);
        }
    }

    /** A check, to run after each step, that an image is always a committed prefix and never moves back. */
    Runnable watch(String owner, Supplier<MetadataImage> current) {
        return new Runnable() {
            private MetadataImage checked = MetadataImage.EMPTY;

            @Override
            @SuppressWarnings("ReferenceEquality") // Images are immutable, so the same one needs no second look.
            public void run() {
                MetadataImage image = current.get();
                if (image != checked) {
                    verify(
                            image.offset() >= checked.offset(),
                            "The image of %s went back to offset %s",
                            owner,
                            image.offset());
                    verify(
                            image.equals(imageAt(image.offset())),
                            "The image of %s is no committed prefix: %s",
                            owner,
                            image);
                    checked = image;
                }
            }
        };
    }

    /** Holds an image against the model, which shares no code with it. */
    void checkAgainstModel(String owner, MetadataImage image) {
        Read all = Read.newBuilder()
                .setDescribeCluster(DescribeCluster.getDefaultInstance())
                .build();
        new CacheCheck(owner, ledger, leaders)
                .see(Answers.merge(Lists.newArrayList(Queries.answer(image, all, 0)))
                        .getClusterMetadata());
    }
}
