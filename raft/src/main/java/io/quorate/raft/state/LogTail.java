package io.quorate.raft.state;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.raft.Entry;
import java.util.ArrayList;
import java.util.List;

/** The newest entries, in memory. An entry may leave only once it is <i>settled</i>: both committed and synced. */
final class LogTail {
    private final List<Entry> entries = new ArrayList<>();
    private long firstIndex;
    private int settledCount;
    private long settledBytes;
    private long unsettledBytes;

    LogTail(long firstIndex) {
        this.firstIndex = firstIndex;
    }

    long firstIndex() {
        return firstIndex;
    }

    long lastIndex() {
        return firstIndex + entries.size() - 1;
    }

    long unsettledBytes() {
        return unsettledBytes;
    }

    void add(Entry entry) {
        verify(entry.getIndex() == lastIndex() + 1, "entry %s does not follow %s", entry.getIndex(), lastIndex());
        entries.add(entry);
        unsettledBytes += entry.getSerializedSize();
    }

    List<Entry> read(long first, long last, int maxBytes) {
        int from = position(first);
        int end = from;
        for (long bytes = 0; end <= position(last) && bytes < maxBytes; end++) {
            bytes += entries.get(end).getSerializedSize();
        }
        return new ArrayList<>(entries.subList(from, end));
    }

    void settleThrough(long index) {
        for (; firstIndex + settledCount <= index; settledCount++) {
            int size = entries.get(settledCount).getSerializedSize();
            unsettledBytes -= size;
            settledBytes += size;
        }
    }

    /** Drops the oldest settled entries until the rest of them fit {@code maxBytes}. */
    void shrinkTo(int maxBytes) {
        int dropped = 0;
        while (settledBytes > maxBytes) {
            settledBytes -= entries.get(dropped++).getSerializedSize();
        }
        entries.subList(0, dropped).clear();
        firstIndex += dropped;
        settledCount -= dropped;
    }

    void dropFrom(long index) {
        if (index <= firstIndex) {
            restartAt(index);
            return;
        }
        List<Entry> dropped = entries.subList(position(index), entries.size());
        dropped.forEach(entry -> unsettledBytes -= entry.getSerializedSize());
        dropped.clear();
    }

    void restartAt(long index) {
        entries.clear();
        firstIndex = index;
        settledCount = 0;
        settledBytes = 0;
        unsettledBytes = 0;
    }

    private int position(long index) {
        return Math.toIntExact(index - firstIndex);
    }
}
