package io.quorate.raft.replication;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.base.VerifyException;
import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.state.AddressBook;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.Promises;
import io.quorate.raft.state.RaftLog;
import io.quorate.raft.state.Timing;
import io.quorate.raft.state.Voters;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The sending side, for one term: nothing of it survives into the next. */
public final class Leader {
    private static final int MAX_LEARNERS = 16;

    private final Replica self;
    private final long term;
    private final Voters voters;
    private final RaftLog log;
    private final Outbox outbox;
    private final Timing timing;
    private final Limits limits;
    private final Map<Replica, Progress> followers = new LinkedHashMap<>();
    private final long openingIndex;
    private List<Entry> proposed = new ArrayList<>();
    private long readRound;

    public Leader(
            Promises promises, Voters voters, RaftLog log, Outbox outbox, Timing timing, Limits limits, long nowMs) {
        this.self = promises.self();
        this.term = promises.term();
        this.voters = voters;
        this.log = log;
        this.outbox = outbox;
        this.timing = timing;
        this.limits = limits;
        voters.all().stream().filter(voter -> !voter.equals(self)).forEach(voter -> track(voter, nowMs));
        // Until an entry of its own commits, a leader cannot know which inherited ones have (thesis §6.4).
        this.openingIndex = log.lastIndex() + 1;
        log.append(
                List.of(Entry.newBuilder().setIndex(openingIndex).setTerm(term).build()));
    }

    private void track(Replica replica, long nowMs) {
        followers.put(replica, new Progress(replica, log, outbox, timing, limits, nowMs));
    }

    /** Sends the log to a replica that is no voter. It counts toward nothing. */
    public void admitLearner(Replica learner, long nowMs) {
        if (!followers.containsKey(learner)
                && !learner.equals(self)
                && learners().size() < MAX_LEARNERS) {
            track(learner, nowMs);
        }
    }

    public List<Progress> learners() {
        return followers.values().stream()
                .filter(follower -> !voters.contains(follower.replica()))
                .toList();
    }

    public boolean hasLearners() {
        return followers.size() > voters.all().size() - (voters.contains(self) ? 1 : 0);
    }

    /** Forgets the learners that have gone, and has each follower that gives a new address prove it. */
    public void tend(AddressBook addresses, long nowMs) {
        followers
                .values()
                .removeIf(follower ->
                        nowMs - follower.heardAtMs() > 2 * timing.patienceMs() && !voters.contains(follower.replica()));
        for (Progress follower : followers.values()) {
            if (follower.moveTo(addresses.of(follower.replica()), readRound + 1)) {
                readRound++;
            }
        }
    }

    /** The voters that could take over, the one with the most log first. */
    public Stream<Replica> successors(long nowMs) {
        return followers.values().stream()
                .filter(follower -> follower.isReachable(nowMs)
                        && follower.replica()
                                .equals(voters.withId(follower.replica().getNodeId())))
                .sorted(Comparator.comparingLong(Progress::durableIndex).reversed())
                .map(Progress::replica);
    }

    /** Appends a membership, which is in force at once. Those whom it leaves out are sent nothing more. */
    public void changeMembership(Membership next) {
        List<Replica> before = voters.all();
        proposed.add(nextEntry().setMembership(next).build());
        appendProposed();
        followers
                .keySet()
                .removeIf(replica ->
                        (before.contains(replica) || next.getRemovedList().contains(replica))
                                && !voters.contains(replica));
    }

    public boolean isSilent(Replica follower, long nowMs) {
        return !follower.equals(self) && progressOf(follower).isSilent(nowMs);
    }

    public Collection<Progress> followers() {
        return Collections.unmodifiableCollection(followers.values());
    }

    public long propose(ByteString data) {
        Entry entry = nextEntry().setData(data).build();
        proposed.add(entry);
        return entry.getIndex();
    }

    private Entry.Builder nextEntry() {
        return Entry.newBuilder()
                .setIndex(log.lastIndex() + proposed.size() + 1)
                .setTerm(term);
    }

    private void appendProposed() {
        if (!proposed.isEmpty()) {
            log.append(proposed);
            proposed = new ArrayList<>();
        }
    }

    public void onMessage(PeerMessage message, long nowMs) {
        Progress follower = followers.get(message.getFrom());
        if (follower == null) {
            return;
        }
        switch (message.getBodyCase()) {
            case APPEND_ACCEPTED -> follower.onAccepted(message.getAppendAccepted(), nowMs);
            case APPEND_REJECTED -> follower.onRejected(message.getAppendRejected(), nowMs);
            case SNAPSHOT_PART_REPLY -> follower.onSnapshotReply(message.getSnapshotPartReply(), nowMs);
            default -> throw new VerifyException("not a follower's reply: " + message.getBodyCase());
        }
        advanceCommit();
    }

    public void advanceCommit() {
        // Our own copy counts like any other: only once it is synced.
        long held = onMajority(log.durableIndex(), Progress::durableIndex);
        // An older term's entry can sit on a majority and still be overwritten by a later leader,
        // so it commits only beneath an entry from our own term (thesis §3.6.2).
        if (held >= openingIndex) {
            log.commitTo(held);
        }
    }

    public boolean hasCommittedInTerm() {
        return log.commitIndex() >= openingIndex;
    }

    /** Whether everything proposed is committed, and synced on that follower. */
    public boolean isCaughtUp(Replica follower) {
        return proposed.isEmpty()
                && log.commitIndex() == log.lastIndex()
                && progressOf(follower).durableIndex() == log.lastIndex();
    }

    /** Check-quorum (thesis §6.2): a leader that hears no majority must not keep its clients waiting. */
    public boolean hearsMajority(long nowMs) {
        return nowMs - onMajority(nowMs, Progress::heardAtMs) < timing.patienceMs();
    }

    /** Starts asking the followers whether this node still leads, and returns the round's number. */
    public long startReadRound() {
        return ++readRound;
    }

    public boolean isConfirmed(long round) {
        return onMajority(readRound, Progress::confirmedRound) >= round;
    }

    public void flush(long nowMs) {
        appendProposed();
        for (Progress follower : followers.values()) {
            follower.flush(readRound, nowMs);
        }
    }

    private long onMajority(long own, ToLongFunction<Progress> theirs) {
        return voters.reachedByMajority(voter -> voter.equals(self) ? own : theirs.applyAsLong(progressOf(voter)));
    }

    private Progress progressOf(Replica follower) {
        return verifyNotNull(followers.get(follower));
    }
}
