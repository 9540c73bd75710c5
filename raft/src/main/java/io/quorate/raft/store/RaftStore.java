package io.quorate.raft.store;

import com.google.protobuf.ByteString;
import java.util.Iterator;
import java.util.List;

/** One node's durable state. Every method blocks, and throws {@link StoreException} on failure. */
public interface RaftStore extends StoreReader {
    /** What the store held when it was opened. */
    StoredState recovered();

    /**
     * Applies the changes in order and syncs them. After a crash all of them are there, or none. One call runs at a
     * time, and once a call has failed all later ones fail: a later sync says nothing of the pages that were lost.
     */
    void write(List<StoreChange> changes);

    /**
     * Writes and syncs the bytes of the snapshot at {@code index}, beside other writes. They count for nothing, and do
     * not outlast a restart, until a {@link StoreChange.AddSnapshot} names them.
     */
    void writeSnapshot(long index, Iterator<ByteString> chunks);

    /** Marks all that is stored as damaged, for a fault that no checksum shows. It is never opened again. */
    void condemn(String finding);
}
