package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.MetadataImage;
import io.quorate.proto.Messages;
import io.quorate.proto.log.Batch;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Membership;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The one true history: every entry that any node has committed, and the image after each batch. */
final class CommittedLog {
    private final List<Entry> entries = new ArrayList<>();
    private final NavigableMap<Long, Batch> batches = new TreeMap<>();
    private final NavigableMap<Long, MetadataImage> images = new TreeMap<>(Map.of(-1L, MetadataImage.EMPTY));

    private Membership membership;

    /** Null if it is still the founders. */
    Membership membership() {
        return membership;
    }

    long lastIndex() {
        return entries.size();
    }

    long lastOffset() {
        return images.lastKey();
    }

    Entry entry(long index) {
        return entries.get((int) index - 1);
    }

    /** By last offset. */
    NavigableMap<Long, Batch> batches() {
        return batches;
    }

    MetadataImage imageAt(long offset) {
        assertThat(images.containsKey(offset))
                .as("offset %d ends a committed batch", offset)
                .isTrue();
        return images.get(offset);
    }

    Collection<MetadataImage> imagesFrom(long offset) {
        return images.tailMap(offset, true).values();
    }

    void add(Entry entry) {
        entries.add(entry);
        membership = entry.hasMembership() ? entry.getMembership() : membership;
        if (entry.hasData()) {
            Batch batch = Messages.parse(Batch.parser(), entry.getData());
            MetadataImage image = imageAt(lastOffset()).apply(batch, entry.getTerm());
            batches.put(image.offset(), batch);
            images.put(image.offset(), image);
        }
    }

    /** A check, to run after each step, that an image is always a committed prefix and never moves back. */
    @SuppressWarnings("ReferenceEquality") // Images are immutable, so the same one needs no second look.
    Runnable watch(String owner, Supplier<MetadataImage> current) {
        var checked = new AtomicReference<>(MetadataImage.EMPTY);
        return () -> {
            MetadataImage image = current.get();
            if (image != checked.get()) {
                assertThat(image.offset())
                        .as("%s never moves back", owner)
                        .isGreaterThanOrEqualTo(checked.get().offset());
                assertThat(image).as("%s holds a committed prefix", owner).isEqualTo(imageAt(image.offset()));
                checked.set(image);
            }
        };
    }
}
