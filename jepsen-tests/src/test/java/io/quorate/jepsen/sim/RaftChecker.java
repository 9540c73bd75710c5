package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import io.quorate.raft.state.LogView;
import io.quorate.raft.store.MemoryStore;
import io.quorate.server.core.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Raft's five safety properties (thesis, figure 3.2), checked on a node after each of its steps. */
final class RaftChecker {
    private record Position(long index, long term) {}

    private record Content(Entry entry, long previousTerm) {}

    private final CommittedLog committed;
    private final int voters;
    private final List<MemoryStore> voterDisks = new ArrayList<>();
    private final Map<Long, Replica> leaders = new HashMap<>();
    private final Map<Position, Content> contents = new HashMap<>();

    /** For each term, the highest index that was first seen committed in it. */
    private final NavigableMap<Long, Long> committedByTerm = new TreeMap<>();

    RaftChecker(CommittedLog committed, int voters) {
        this.voters = voters;
        this.committed = committed;
    }

    void addVoterDisk(MemoryStore disk) {
        voterDisks.add(disk);
    }

    List<MemoryStore> voterDisks() {
        return voterDisks;
    }

    int elections() {
        return leaders.size();
    }

    Runnable watch(Node node) {
        var watcher = new Watcher(node.raft());
        Runnable imageCheck = committed.watch("controller " + node.raft().self().getNodeId(), node.state()::image);
        return () -> {
            watcher.check();
            imageCheck.run();
        };
    }

    private final class Watcher {
        private final Raft raft;
        private final LogView log;

        /** The term of each entry, as last seen. */
        private final NavigableMap<Long, Long> seen = new TreeMap<>();

        private long ledTerm;
        private Position ledThrough;
        private long checkedCommit;

        Watcher(Raft raft) {
            this.raft = raft;
            this.log = raft.log();
        }

        void check() {
            logMatching();
            stateMachineSafety();
            if (raft.isLeader()) {
                electionSafety();
                leaderAppendOnly();
                leaderCompleteness();
            }
        }

        private void electionSafety() {
            Replica first = leaders.computeIfAbsent(raft.term(), term -> raft.self());
            verify(first.equals(raft.self()), "Election safety: two leaders in term %s", raft.term());
        }

        private void leaderAppendOnly() {
            verify(ledTerm != raft.term() || holds(ledThrough), "Leader append-only: %s is gone", ledThrough);
            ledTerm = raft.term();
            ledThrough = new Position(log.lastIndex(), log.termAt(log.lastIndex()));
        }

        /** If equal positions have equal entries after equal terms, then by induction they end equal logs. */
        private void logMatching() {
            if (!seen.isEmpty() && seen.lastKey() > log.lastIndex()) {
                seen.tailMap(log.lastIndex(), false).clear();
            }
            for (long index = log.lastIndex(); index > log.startIndex(); index--) {
                long term = log.termAt(index);
                if (Objects.equals(seen.put(index, term), term)) {
                    return;
                }
                var content = new Content(entry(index), log.termAt(index - 1));
                Content first = contents.putIfAbsent(new Position(index, term), content);
                verify(first == null || first.equals(content), "Log matching: %s and %s", first, content);
            }
        }

        private void leaderCompleteness() {
            Map.Entry<Long, Long> earlier = committedByTerm.floorEntry(raft.term());
            if (earlier != null) {
                var position = new Position(
                        earlier.getValue(), committed.entry(earlier.getValue()).getTerm());
                verify(holds(position), "Leader completeness: the leader of term %s lacks %s", raft.term(), position);
            }
        }

        private void stateMachineSafety() {
            verify(log.commitIndex() >= checkedCommit, "The commit index fell from %s", checkedCommit);
            for (long index = Math.max(checkedCommit, log.startIndex()) + 1; index <= log.commitIndex(); index++) {
                Entry entry = entry(index);
                if (index > committed.lastIndex()) {
                    long copies = voterDisks.stream()
                            .filter(disk -> disk.holds(entry))
                            .map(disk -> disk.self().getNodeId())
                            .distinct()
                            .count();
                    verify(copies > voters / 2, "Entry %s is committed, but synced on %s disks", index, copies);
                    committed.add(entry);
                    committedByTerm.put(raft.term(), index);
                }
                verify(
                        entry.equals(committed.entry(index)),
                        "State machine safety: two entries committed at %s",
                        index);
            }
            checkedCommit = log.commitIndex();
        }

        private boolean holds(Position position) {
            return position.index() < log.startIndex()
                    || (position.index() <= log.lastIndex() && log.termAt(position.index()) == position.term());
        }

        private Entry entry(long index) {
            return log.entries(index, index, 1).get(0);
        }
    }
}
