package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.Vote;
import io.quorate.raft.Raft;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.state.LogView;
import io.quorate.raft.store.Copies;
import io.quorate.server.core.Node;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Raft's five safety properties (thesis, figure 3.2), checked on a node after each of its steps, and the promises that its messages make. */
final class RaftChecker {
    private record Position(long index, long term) {}

    private record Content(Entry entry, long previousTerm) {}

    private record Ballot(Replica voter, long term) {}

    final Copies copies = new Copies();
    private final CommittedLog committed;
    private final World world;
    private final Map<Long, Replica> leaders = new HashMap<>();
    private final Map<Position, Content> contents = new HashMap<>();
    private final Map<Ballot, Replica> votes = new HashMap<>();

    /** For each term, the highest index that was first seen committed in it. */
    private final NavigableMap<Long, Long> committedByTerm = new TreeMap<>();

    private long jointTerm;

    /** Whether some node has dropped the start of its log, on its disk or not yet. */
    boolean anyTrimmed;

    /** Takes each change of voters as it is committed. */
    Consumer<Membership> onChange = membership -> {};

    RaftChecker(CommittedLog committed, World world) {
        this.committed = committed;
        this.world = world;
    }

    /** Takes each message as it leaves its node. */
    void sent(PeerMessage message) {
        boolean standsForElection =
                message.hasVoteRequest() && message.getVoteRequest().getPreVoteAttempt() == 0;
        if (standsForElection
                || (message.getVoteReply().getGranted()
                        && message.getVoteReply().getPreVoteAttempt() == 0)) {
            Replica choice = standsForElection ? message.getFrom() : message.getTo();
            Replica first = votes.putIfAbsent(new Ballot(message.getFrom(), message.getTerm()), choice);
            verify(
                    first == null || first.equals(choice),
                    "Controller %s voted twice in term %s",
                    message.getFrom().getNodeId(),
                    message.getTerm());
            Vote stored = copies.diskOf(message.getFrom()).vote();
            verify(
                    stored.getTerm() > message.getTerm()
                            || (stored.getTerm() == message.getTerm()
                                    && stored.getVotedFor().equals(choice)),
                    "A vote left before it was synced");
        }
    }

    /** Whether some log has held a change, committed or not, that leaves out the voter at that address. */
    boolean wasVotedOut(String address) {
        return contents.values().stream()
                .map(content -> content.entry().getMembership())
                .anyMatch(change ->
                        Roster.addressesOf(change.getOutgoingVotersList()).containsValue(address)
                                && !Roster.addressesOf(change.getVotersList()).containsValue(address));
    }

    Runnable watch(Node node) {
        return new Watcher(node);
    }

    private void commit(Entry entry, Raft raft) {
        copies.checkNewlyCommitted(entry, raft.founding());
        committed.add(entry);
        committedByTerm.put(raft.term(), entry.getIndex());
        Membership membership = entry.getMembership();
        if (entry.hasMembership()) {
            onChange.accept(membership);
        }
        if (membership.getOutgoingVotersCount() > 0) {
            jointTerm = entry.getTerm();
            if (membership.getVotersList().stream().anyMatch(voter -> hasTakenThePlaceOfAnother(voter, membership))) {
                world.reached.add("a replaced disk");
            }
        } else if (entry.hasMembership() && entry.getTerm() != jointTerm) {
            world.reached.add("a change that another leader finishes");
        }
    }

    private static boolean hasTakenThePlaceOfAnother(Member voter, Membership joint) {
        return joint.getOutgoingVotersList().stream()
                .anyMatch(old -> old.getAddress().equals(voter.getAddress()) && !old.equals(voter));
    }

    private final class Watcher implements Runnable {
        private final Raft raft;
        private final LogView log;
        private final Runnable imageCheck;

        /** The term of each entry, as last seen. */
        private final NavigableMap<Long, Long> seen = new TreeMap<>();

        /** The changes of voters among those entries. */
        private final NavigableMap<Long, Membership> seenChanges = new TreeMap<>();

        private long seenIndex;
        private long seenTerm;
        private long ledTerm;
        private Position ledThrough;
        private long checkedCommit;

        Watcher(Node node) {
            this.raft = node.raft();
            this.log = raft.log();
            this.imageCheck = committed.watch("controller " + raft.self().getNodeId(), node.state()::image);
        }

        @Override
        public void run() {
            // A log can change under the same last index only in a new term.
            boolean changed = log.lastIndex() != seenIndex || log.lastTerm() != seenTerm;
            anyTrimmed |= log.startIndex() > 0;
            seenIndex = log.lastIndex();
            seenTerm = log.lastTerm();
            if (changed) {
                logMatching();
                votersFollowTheLog();
            }
            if (log.commitIndex() != checkedCommit) {
                stateMachineSafety();
            }
            if (raft.isLeader() && (changed || ledTerm != raft.term())) {
                electionSafety();
                leaderAppendOnly();
                leaderCompleteness();
            }
            imageCheck.run();
        }

        private void electionSafety() {
            Replica first = leaders.computeIfAbsent(raft.term(), term -> raft.self());
            verify(first.equals(raft.self()), "Election safety: two leaders in term %s", raft.term());
        }

        private void leaderAppendOnly() {
            verify(ledTerm != raft.term() || holds(ledThrough), "Leader append-only: %s is gone", ledThrough);
            ledTerm = raft.term();
            ledThrough = new Position(seenIndex, seenTerm);
        }

        /** If equal positions have equal entries after equal terms, then by induction they end equal logs. */
        private void logMatching() {
            if (!seen.isEmpty() && seen.lastKey() > log.lastIndex()) {
                seen.tailMap(log.lastIndex(), false).clear();
                seenChanges.tailMap(log.lastIndex(), false).clear();
            }
            for (long index = log.lastIndex(); index > log.startIndex(); index--) {
                long term = log.termAt(index);
                if (Objects.equals(seen.put(index, term), term)) {
                    return;
                }
                var content = new Content(entry(index), log.termAt(index - 1));
                seenChanges.compute(
                        index,
                        (same, old) -> content.entry().hasMembership()
                                ? content.entry().getMembership()
                                : null);
                Content first = contents.putIfAbsent(new Position(index, term), content);
                verify(first == null || first.equals(content), "Log matching: %s and %s", first, content);
            }
        }

        /** The last change in a log is in force, committed or not, and one that is overwritten is undone (thesis §4.1). */
        private void votersFollowTheLog() {
            Membership inForce = raft.roster().inForce();
            if (inForce.getVotersCount() == 0) {
                // It has not had its first turn.
                return;
            }
            Map.Entry<Long, Membership> last = seenChanges.lastEntry();
            // With none in the log they come from the founding or a snapshot, and so are committed.
            long committedVersion =
                    copies.membership() == null ? 0 : copies.membership().getVersion();
            verify(
                    (last != null && last.getKey() > log.startIndex())
                            ? inForce.equals(last.getValue())
                            : inForce.getVersion() <= committedVersion,
                    "The voters in force on controller %s are not those of its log",
                    raft.self().getNodeId());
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
            long known = committed.lastIndex();
            for (long index = Math.max(checkedCommit, log.startIndex()) + 1; index <= log.commitIndex(); index++) {
                Entry entry = entry(index);
                if (index > committed.lastIndex()) {
                    commit(entry, raft);
                }
                verify(
                        entry.equals(committed.entry(index)),
                        "State machine safety: two entries committed at %s",
                        index);
            }
            checkedCommit = log.commitIndex();
            if (committed.lastIndex() > known) {
                copies.checkNoneCanWinWithout(
                        committed.entry(checkedCommit), raft.roster().inForce());
            }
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
