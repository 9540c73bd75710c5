package io.quorate.kafka.log;

import com.google.common.collect.Streams;
import com.google.protobuf.ByteString;
import io.quorate.metadata.MetadataImage;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * An image that brokers may download. It is rendered once to learn its size and again for each download, so that no copy of
 * its bytes is kept.
 */
record Snapshot(MetadataImage image, CompletableFuture<Long> size) {
    static Snapshot of(MetadataImage image, Executor workers) {
        return new Snapshot(
                image,
                CompletableFuture.supplyAsync(
                        () -> Streams.stream(KafkaBatches.of(image))
                                .mapToLong(ByteString::size)
                                .sum(),
                        workers));
    }

    long endOffset() {
        return image.offset() + 1;
    }

    int epoch() {
        return Math.toIntExact(image.term());
    }

    /** One pass over its bytes, by one thread at a time. */
    static final class Download {
        private final long endOffset;
        private final Iterator<ByteString> batches;
        private ByteString unsent = ByteString.EMPTY;
        private long position;

        Download(Snapshot snapshot) {
            endOffset = snapshot.endOffset();
            batches = KafkaBatches.of(snapshot.image());
        }

        boolean isAt(Snapshot snapshot, long wanted) {
            return endOffset == snapshot.endOffset() && position == wanted;
        }

        ByteString next(int maxBytes) {
            while (unsent.size() < maxBytes && batches.hasNext()) {
                unsent = unsent.concat(batches.next());
            }
            ByteString chunk = unsent.substring(0, Math.min(maxBytes, unsent.size()));
            unsent = unsent.substring(chunk.size());
            position += chunk.size();
            return chunk;
        }
    }
}
