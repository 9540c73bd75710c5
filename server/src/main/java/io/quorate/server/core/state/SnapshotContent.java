package io.quorate.server.core.state;

import com.google.common.base.VerifyException;
import com.google.common.collect.Iterators;
import com.google.protobuf.ByteString;
import io.quorate.metadata.ImageChunks;
import io.quorate.metadata.ImageLoader;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.Messages;
import io.quorate.proto.log.ReceiptsChunk;
import io.quorate.proto.log.SnapshotChunk;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.StoreReader;
import java.util.List;

/** What a snapshot holds, and its encoding. */
public record SnapshotContent(MetadataImage image, Receipts receipts) {
    /** Takes the receipts as they are now. The image is encoded as the chunks are asked for, on any thread. */
    public Iterable<ByteString> encode() {
        List<ReceiptsChunk> receiptChunks = receipts.toChunks();

        return () -> Iterators.concat(
                Iterators.transform(
                        ImageChunks.of(image),
                        chunk -> SnapshotChunk.newBuilder()
                                .setImage(chunk)
                                .build()
                                .toByteString()),
                Iterators.transform(
                        receiptChunks.iterator(),
                        chunk -> SnapshotChunk.newBuilder()
                                .setReceipts(chunk)
                                .build()
                                .toByteString()));
    }

    public static SnapshotContent read(StoreReader store, SnapshotMeta snapshot) {
        var image = new ImageLoader();
        var receipts = new Receipts();
        for (int i = 0; i < snapshot.getChunksCount(); i++) {
            SnapshotChunk chunk = Messages.parse(SnapshotChunk.parser(), store.chunk(snapshot, i));
            switch (chunk.getContentCase()) {
                case IMAGE -> image.add(chunk.getImage());
                case RECEIPTS -> receipts.load(chunk.getReceipts());
                case CONTENT_NOT_SET -> throw new VerifyException("a snapshot chunk of an unknown kind");
            }
        }
        return new SnapshotContent(image.finish(), receipts);
    }
}
