package io.quorate.raft.store;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.SnapshotMeta;
import java.util.List;

/** Reads of what is already durable. Any thread may call them, also during a write. */
public interface StoreReader {
    /**
     * The entries from {@code first} through {@code last}, cut off after the one that brings their size to
     * {@code maxBytes}. Never empty.
     *
     * @throws StoreException if one of them is missing or damaged
     */
    List<Entry> entries(long first, long last, int maxBytes);

    /**
     * One chunk of a kept snapshot.
     *
     * @throws StoreException if it is missing or does not match its checksum
     */
    ByteString chunk(SnapshotMeta snapshot, int chunk);
}
