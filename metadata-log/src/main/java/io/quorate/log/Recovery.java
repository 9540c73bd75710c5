package io.quorate.log;

import io.quorate.proto.raft.Replica;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Checks that RocksDB came back with all that was acknowledged. It can lose, without a word, both the end of its
 * write-ahead log and a stretch in the middle. The mark vouches for the head, the head for the outline, and the outline
 * for the log.
 */
final class Recovery {
    private final Database database;
    private final Contents found;
    private final NavigableMap<Long, Long> termStarts = new TreeMap<>();
    private long scannedThrough;
    private long lastTerm = -1;

    private Recovery(Database database) {
        this.database = database;
        found = database.readContents();
        scannedThrough = found.startIndex();
    }

    static Contents check(Database database, Replica self, long markedWrite) {
        var recovery = new Recovery(database);
        recovery.checkRecords(self, markedWrite);
        recovery.checkLog();
        return recovery.found;
    }

    private void checkRecords(Replica self, long markedWrite) {
        if (!found.outline().getSelf().equals(self)) {
            throw database.damaged("it comes from another data directory");
        }
        long write = found.head().getWrite();
        if (write < markedWrite) {
            throw database.damaged("it holds only " + write + " of the " + markedWrite + " writes that were synced");
        }
        if (found.outline().getWrite() != found.head().getOutlineWrite()) {
            throw database.damaged(
                    "write " + found.head().getOutlineWrite() + " is lost, with a change of vote, term or snapshots");
        }
    }

    private void checkLog() {
        database.verifyTables();
        database.scanFrom(found.startIndex() + 1, this::checkRun);
        if (scannedThrough != found.lastIndex()) {
            throw database.damaged("the log ends at entry " + scannedThrough + ", not at " + found.lastIndex());
        }
        // An index and a term name one entry (thesis §3.5), so this finds old entries whose overwrite was lost.
        if (!termStarts.equals(found.outline().getTermStartsMap())) {
            throw database.damaged("the log holds entries that had been replaced");
        }
    }

    private void checkRun(Run run) {
        long first = Math.max(run.first(), found.startIndex() + 1);
        if (first != scannedThrough + 1) {
            throw database.damaged("in the log, entry " + scannedThrough + " is followed by entry " + first);
        }
        if (run.term() != lastTerm) {
            lastTerm = run.term();
            termStarts.put(first, lastTerm);
        }
        scannedThrough = run.last();
    }
}
