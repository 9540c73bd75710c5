package io.quorate.log;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.ExtensionRegistryLite;
import io.quorate.proto.raft.Entry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive entries of one term under one RocksDB key, which spares a JNI call and a memtable insert for each.
 *
 * <p>The key is the last index, the first index and the term, big-endian. So a seek to any index lands on the run that
 * holds it, and keys alone show whether the log is whole. The value is the entries, each preceded by its length.
 */
record Run(long first, long last, long term) {
    /** A run ends with the entry that brings it to this size, which bounds the cost of reading just one. */
    static final int TARGET_BYTES = 32 << 10;

    /** Sorts after every run that ends before {@code index}, and before all others. */
    static byte[] boundary(long index) {
        return ByteBuffer.allocate(Long.BYTES).putLong(index).array();
    }

    static Run fromKey(byte[] key) {
        ByteBuffer fields = ByteBuffer.wrap(key);
        long last = fields.getLong();
        return new Run(fields.getLong(), last, fields.getLong());
    }

    static byte[] key(List<Entry> run) {
        Entry first = run.get(0);
        return ByteBuffer.allocate(3 * Long.BYTES)
                .putLong(run.getLast().getIndex())
                .putLong(first.getIndex())
                .putLong(first.getTerm())
                .array();
    }

    static byte[] value(List<Entry> run) throws IOException {
        int size = 0;
        for (Entry entry : run) {
            size += CodedOutputStream.computeMessageSizeNoTag(entry);
        }
        byte[] value = new byte[size];
        CodedOutputStream out = CodedOutputStream.newInstance(value);
        for (Entry entry : run) {
            out.writeMessageNoTag(entry);
        }
        return value;
    }

    static List<List<Entry>> split(List<Entry> entries) {
        List<List<Entry>> runs = new ArrayList<>();
        int from = 0;
        int bytes = 0;
        for (int next = 1; next <= entries.size(); next++) {
            Entry entry = entries.get(next - 1);
            bytes += entry.getSerializedSize();
            if (next == entries.size()
                    || bytes >= TARGET_BYTES
                    || entries.get(next).getTerm() != entry.getTerm()) {
                runs.add(entries.subList(from, next));
                from = next;
                bytes = 0;
            }
        }
        return runs;
    }

    /** Those of this run's entries that lie from {@code from} through {@code through}. */
    List<Entry> decode(byte[] value, long from, long through) throws IOException {
        List<Entry> entries = new ArrayList<>();
        CodedInputStream in = CodedInputStream.newInstance(value);
        for (long index = first; index <= Math.min(last, through); index++) {
            if (index < from) {
                in.skipRawBytes(in.readRawVarint32());
            } else {
                entries.add(in.readMessage(Entry.parser(), ExtensionRegistryLite.getEmptyRegistry()));
            }
        }
        return entries;
    }
}
