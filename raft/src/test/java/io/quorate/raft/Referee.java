package io.quorate.raft;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.state.LogView;
import io.quorate.raft.store.Copies;
import io.quorate.raft.store.MemoryStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Checks Raft's safety after every step of every {@link Scenario}, whatever else the story is about. */
final class Referee {
    private final Copies copies = new Copies();
    private final Map<Long, Replica> leaderOfTerm = new HashMap<>();
    private final NavigableMap<Long, Entry> committed = new TreeMap<>();
    private final Map<Raft, Long> checkedIndex = new HashMap<>();

    void addDisk(MemoryStore disk) {
        copies.addDisk(disk);
    }

    void check(Raft raft) {
        if (raft.isLeader()) {
            assertThat(leaderOfTerm.computeIfAbsent(raft.term(), term -> raft.self()))
                    .as("the one leader of term %d", raft.term())
                    .isEqualTo(raft.self());
        }
        LogView log = raft.log();
        long checked = checkedIndex.getOrDefault(raft, 0L);
        assertThat(log.commitIndex()).as("the commit index").isGreaterThanOrEqualTo(checked);
        for (long index = Math.max(checked, log.startIndex()) + 1; index <= log.commitIndex(); index++) {
            checkCommitted(log.entries(index, index, 1).get(0), raft);
        }
        checkedIndex.put(raft, log.commitIndex());
    }

    private void checkCommitted(Entry entry, Raft raft) {
        if (committed.putIfAbsent(entry.getIndex(), entry) == null) {
            copies.checkNewlyCommitted(entry, raft.founding());
        }
        assertThat(committed.get(entry.getIndex()))
                .as("the one entry committed at %d", entry.getIndex())
                .isEqualTo(entry);
    }

    Collection<Entry> committedThrough(long index) {
        return committed.headMap(index, true).values();
    }
}
