package io.quorate.raft.replication;

import io.quorate.proto.raft.Entry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The appends that one follower has been sent and has not yet synced. */
final class InFlight {
    private static final int MAX_APPENDS = 64;

    private record Sent(long lastIndex, long bytes) {}

    private final Deque<Sent> appends = new ArrayDeque<>();
    private final int maxBytes;
    private long bytes;

    InFlight(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    boolean hasRoom() {
        return bytes < maxBytes && appends.size() < MAX_APPENDS;
    }

    void add(List<Entry> entries) {
        long size = 0;
        for (Entry entry : entries) {
            size += entry.getSerializedSize();
        }
        appends.add(new Sent(entries.getLast().getIndex(), size));
        bytes += size;
    }

    void releaseThrough(long index) {
        while (!appends.isEmpty() && appends.element().lastIndex() <= index) {
            bytes -= appends.remove().bytes();
        }
    }

    void clear() {
        releaseThrough(Long.MAX_VALUE);
    }
}
