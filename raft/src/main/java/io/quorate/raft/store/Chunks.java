package io.quorate.raft.store;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.SnapshotMeta;
import java.util.zip.CRC32C;

/** The checksum that goes with a snapshot's chunk from its first writer to its last reader. */
public final class Chunks {
    private Chunks() {}

    public static SnapshotMeta.Chunk describe(ByteString data) {
        var crc = new CRC32C();
        data.asReadOnlyByteBufferList().forEach(crc::update);
        return SnapshotMeta.Chunk.newBuilder()
                .setSize(data.size())
                .setCrc32C((int) crc.getValue())
                .build();
    }

    public static boolean matches(SnapshotMeta snapshot, int chunk, ByteString data) {
        return snapshot.getChunks(chunk).equals(describe(data));
    }
}
