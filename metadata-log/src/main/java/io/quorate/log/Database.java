package io.quorate.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.store.Head;
import io.quorate.proto.store.Outline;
import io.quorate.raft.store.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * The keys in RocksDB. Column family "log" holds {@link Run}s, which cover the log with no gap or overlap; whatever lies
 * at or before the log's start is waste. The head and the outline are in the default family, or every file of the log
 * would overlap every other, and compaction would rewrite them.
 */
final class Database implements Closeable {
    private static final byte[] LOG_FAMILY = "log".getBytes(US_ASCII);
    private static final byte[] HEAD = "head".getBytes(US_ASCII);
    private static final byte[] OUTLINE = "outline".getBytes(US_ASCII);

    private enum Mode {
        CREATE,
        READ,
        WRITE
    }

    private final Path directory;
    private final RocksDB rocks;
    private final ColumnFamilyHandle log;
    private final WriteOptions synced;
    private final Closeable handles;

    static void create(Path directory, Replica self) throws IOException {
        Disk.createPrivateDirectory(directory);
        try (var database = new Database(directory, Mode.CREATE)) {
            var blank = new Contents(
                    Head.getDefaultInstance(),
                    Outline.newBuilder().setSelf(self).build());
            try (var batch = new WriteBatch()) {
                database.commit(batch, blank);
            }
        } catch (RocksDBException e) {
            throw Faults.of(directory, e);
        }
    }

    /** Opens it without changing a file. Opening for writing deletes a damaged write-ahead log, with all that it still held. */
    static Database inspect(Path directory) throws IOException {
        return open(directory, Mode.READ);
    }

    static Database open(Path directory) throws IOException {
        return open(directory, Mode.WRITE);
    }

    private static Database open(Path directory, Mode mode) throws IOException {
        if (!Files.isDirectory(directory)) {
            throw Faults.missing(directory);
        }
        try {
            return new Database(directory, mode);
        } catch (RocksDBException e) {
            throw Faults.of(directory, e);
        }
    }

    private Database(Path directory, Mode mode) throws RocksDBException, IOException {
        this.directory = directory;
        try (var resources = new Resources()) {
            DBOptions options = own(resources, Tuning.database());
            options.setCreateIfMissing(mode == Mode.CREATE).setCreateMissingColumnFamilies(mode == Mode.CREATE);
            ColumnFamilyOptions familyOptions = own(resources, Tuning.columnFamily());
            List<ColumnFamilyDescriptor> descriptors = List.of(
                    new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, familyOptions),
                    new ColumnFamilyDescriptor(LOG_FAMILY, familyOptions));
            List<ColumnFamilyHandle> families = new ArrayList<>();
            rocks = own(
                    resources,
                    mode == Mode.READ
                            ? RocksDB.openReadOnly(options, directory.toString(), descriptors, families)
                            : RocksDB.open(options, directory.toString(), descriptors, families));
            log = families.get(1);
            synced = own(resources, new WriteOptions().setSync(true));
            handles = resources.keep();
        }
    }

    private static <T extends AbstractNativeReference> T own(Resources resources, T handle) {
        resources.add(handle::close);
        return handle;
    }

    /** Also the blocks that no read needs, such as trimmed entries: a compaction would stop the node on them. */
    void verifyTables() {
        try {
            rocks.verifyChecksum();
        } catch (RocksDBException e) {
            throw Faults.of(directory, e);
        }
    }

    Contents readContents() {
        return new Contents(read(HEAD, Head.parser()), read(OUTLINE, Outline.parser()));
    }

    private <T> T read(byte[] key, Parser<T> parser) {
        try {
            byte[] value = rocks.get(key);
            if (value == null) {
                throw damaged("its '" + new String(key, US_ASCII) + "' record is missing");
            }
            return parser.parseFrom(value);
        } catch (RocksDBException e) {
            throw Faults.of(directory, e);
        } catch (InvalidProtocolBufferException e) {
            throw damaged("its '" + new String(key, US_ASCII) + "' record cannot be read");
        }
    }

    /** Visits the run that holds {@code index}, and all later ones. */
    void scanFrom(long index, Consumer<Run> visitor) {
        try (RocksIterator runs = rocks.newIterator(log)) {
            for (runs.seek(Run.boundary(index)); runs.isValid(); runs.next()) {
                visitor.accept(Run.fromKey(runs.key()));
            }
            // A bad block ends an iteration just as the end of the data does.
            runs.status();
        } catch (RocksDBException e) {
            throw Faults.of(directory, e);
        }
    }

    List<Entry> entries(long first, long last, int maxBytes) {
        List<Entry> entries = new ArrayList<>();
        long bytes = 0;
        try (RocksIterator runs = rocks.newIterator(log)) {
            for (runs.seek(Run.boundary(first)); runs.isValid(); runs.next()) {
                long next = first + entries.size();
                Run run = Run.fromKey(runs.key());
                if (run.first() > next) {
                    break;
                }
                for (Entry entry : run.decode(runs.value(), next, last)) {
                    entries.add(entry);
                    bytes += entry.getSerializedSize();
                    if (entry.getIndex() == last || bytes >= maxBytes) {
                        return entries;
                    }
                }
            }
            runs.status();
            throw damaged("entry " + (first + entries.size()) + " is missing");
        } catch (RocksDBException e) {
            throw Faults.of(directory, e);
        } catch (IOException e) {
            throw damaged("the entries from " + (first + entries.size()) + " on cannot be read");
        }
    }

    /** One batch and one sync. */
    void write(Contents before, Edit edit, Contents after) {
        try (var batch = new WriteBatch()) {
            if (edit.keptThrough() < before.lastIndex()) {
                truncate(batch, after.startIndex(), edit.keptThrough(), before.lastIndex());
            }
            put(batch, edit.appended());
            commit(batch, after);
        } catch (RocksDBException e) {
            throw Faults.of(directory, e);
        } catch (IOException e) {
            throw Faults.of(directory, e);
        }
    }

    private void truncate(WriteBatch batch, long start, long keptThrough, long last)
            throws RocksDBException, IOException {
        batch.deleteRange(log, Run.boundary(keptThrough + 1), Run.boundary(last + 1));
        // The cut may go through a run, whose first part then needs a key of its own.
        try (RocksIterator runs = rocks.newIterator(log)) {
            runs.seek(Run.boundary(keptThrough + 1));
            runs.status();
            if (!runs.isValid()) {
                throw damaged("entry " + (keptThrough + 1) + " is missing");
            }
            put(batch, Run.fromKey(runs.key()).decode(runs.value(), start + 1, keptThrough));
        }
    }

    private void put(WriteBatch batch, List<Entry> entries) throws RocksDBException, IOException {
        for (List<Entry> run : Run.split(entries)) {
            batch.put(log, Run.key(run), Run.value(run));
        }
    }

    private void commit(WriteBatch batch, Contents contents) throws RocksDBException {
        if (contents.hasNewOutline()) {
            batch.put(OUTLINE, contents.outline().toByteArray());
        }
        batch.put(HEAD, contents.head().toByteArray());
        rocks.write(synced, batch);
    }

    /**
     * Deletes the files that hold nothing after {@code start}. A range deletion would make compaction rewrite the part
     * of the log that stays, and its tombstones would slow readers down.
     */
    void reclaimThrough(long start) {
        try {
            rocks.deleteFilesInRanges(log, List.of(Run.boundary(0), Run.boundary(start + 1)), false);
        } catch (RocksDBException e) {
            throw Faults.of(directory, e);
        }
    }

    StoreException damaged(String finding) {
        return Faults.damaged(directory, finding);
    }

    @Override
    public void close() throws IOException {
        handles.close();
    }
}
