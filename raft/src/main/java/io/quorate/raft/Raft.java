package io.quorate.raft;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.election.Election;
import io.quorate.raft.election.Transfer;
import io.quorate.raft.membership.Admission;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.membership.Rejection;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.membership.Succession;
import io.quorate.raft.reads.Reads;
import io.quorate.raft.replication.Follower;
import io.quorate.raft.replication.Leader;
import io.quorate.raft.replication.Progress;
import io.quorate.raft.snapshot.SnapshotReceiver;
import io.quorate.raft.state.AddressBook;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.LogView;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.Promises;
import io.quorate.raft.state.RaftLog;
import io.quorate.raft.state.Timing;
import io.quorate.raft.state.Voters;
import io.quorate.raft.state.WriteQueue;
import io.quorate.raft.store.RaftStore;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoredState;
import java.util.Collection;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's Raft, as a deterministic state machine. The driver feeds it inputs, calls {@link #flush} after each group of
 * them and carries out the effects, and applies the {@link #log} up to its commit index at its own pace.
 *
 * <p>This class compares terms and routes. The rules are in the packages below.
 */
public final class Raft {
    private static final Logger LOG = LoggerFactory.getLogger(Raft.class);

    private final Replica self;
    private final Timing timing;
    private final Limits limits;
    private final WriteQueue writes = new WriteQueue();
    private final Voters voters = new Voters();
    private final Promises promises;
    private final Outbox outbox;
    private final RaftLog log;
    private final Admission admission;
    private final AddressBook addresses;
    private final Roster roster;
    private final Election election;
    private final Follower follower;
    private final SnapshotReceiver snapshots;
    private final Reads reads;
    private @Nullable Leader leader;
    private @Nullable Succession succession;
    private @Nullable Transfer transfer;
    private long saveCommitAtMs;

    public Raft(Charter charter, Timing timing, Limits limits, RaftStore store, RandomGenerator random) {
        StoredState stored = store.recovered();
        this.self = stored.self();
        this.timing = timing;
        this.limits = limits;
        this.promises = new Promises(stored, writes);
        this.addresses = new AddressBook(self, charter.address(), voters);
        this.outbox = new Outbox(promises, addresses);
        this.log = new RaftLog(stored, store, writes, voters);
        this.roster = new Roster(voters, log, addresses);
        this.admission = new Admission(charter, promises, roster, stored.origin(), outbox, timing);
        this.election = new Election(promises, voters, log, outbox, timing, random);
        this.follower = new Follower(log, outbox, limits);
        this.snapshots = new SnapshotReceiver(log, writes, outbox);
        this.reads = new Reads(log, outbox, timing, random);
    }

    /** Takes a peer's message. Returns why it was turned away, if its sender should be told. */
    public @Nullable Rejection receive(PeerMessage message, long nowMs) {
        boolean founded = startIfFounded(nowMs);
        Rejection rejection = admission.screen(message, leader != null);
        if (rejection != null) {
            return rejection;
        }
        addresses.heard(message.getFrom(), message.getFromAddress());
        admission.notice(message, nowMs);
        if (message.hasHello()) {
            onHello(message, nowMs);
        } else if (!message.getTo().equals(self)) {
            LOG.debug("Ignoring {} for another node, or an earlier disk of this one", message.getBodyCase());
        } else if (message.hasHelloReply()) {
            admission.onReply(message.getFrom(), message.getHelloReply(), nowMs);
            startIfFounded(nowMs);
        } else if (founded && message.hasHistory()) {
            compareTerms(message, nowMs);
        }
        return null;
    }

    private void onHello(PeerMessage hello, long nowMs) {
        if (leader != null
                && hello.hasHistory()
                && !voters.membership().getRemovedList().contains(hello.getFrom())) {
            leader.admitLearner(hello.getFrom(), nowMs);
        } else {
            admission.answerHello(hello, leader(), nowMs);
        }
    }

    @CanIgnoreReturnValue
    private boolean startIfFounded(long nowMs) {
        Founding founding = promises.founding();
        if (founding != null && voters.all().isEmpty()) {
            log.found(founding.getMembership());
            election.hurry(nowMs);
        }
        return founding != null;
    }

    private void compareTerms(PeerMessage message, long nowMs) {
        if (message.getTerm() > term()) {
            stepDown("controller %d is in term %d".formatted(message.getFrom().getNodeId(), message.getTerm()), nowMs);
            promises.enterTerm(message.getTerm());
            election.forget();
            termChanged();
        }
        if (message.getTerm() == term()) {
            long before = term();
            route(message, nowMs);
            if (term() != before) {
                termChanged();
            }
        } else if (message.hasAppend()) {
            follower.reject(message.getFrom(), message.getAppend());
        } else if (message.hasVoteRequest()) {
            election.refuse(message.getFrom(), message.getVoteRequest());
        }
    }

    private void route(PeerMessage message, long nowMs) {
        Replica from = message.getFrom();
        switch (message.getBodyCase()) {
            case VOTE_REQUEST -> election.onRequest(from, message.getVoteRequest(), nowMs);
            case VOTE_REPLY -> election.onReply(from, message.getVoteReply(), nowMs);
            case TIMEOUT_NOW -> {
                if (isVoter() && !isStalled(nowMs)) {
                    election.takeOver(from, nowMs);
                }
            }
            case APPEND -> {
                follow(from, nowMs);
                follower.onAppend(from, message.getAppend());
            }
            case SNAPSHOT_PART -> {
                follow(from, nowMs);
                if (snapshots.onPart(from, message.getSnapshotPart())) {
                    follower.onSnapshotReached(
                            from, message.getSnapshotPart().getSnapshot().getIndex());
                }
            }
            case APPEND_ACCEPTED, APPEND_REJECTED, SNAPSHOT_PART_REPLY -> {
                if (leader != null) {
                    leader.onMessage(message, nowMs);
                }
            }
            case READ_INDEX_REQUEST -> reads.onRequest(from, message.getReadIndexRequest());
            case READ_INDEX_REPLY -> reads.onReply(message.getReadIndexReply());
            default -> LOG.debug("Ignoring a message of an unknown kind from controller {}", from.getNodeId());
        }
    }

    private void follow(Replica from, long nowMs) {
        verify(leader == null, "controller %s also leads term %s", from.getNodeId(), term());
        election.follow(from, nowMs);
    }

    private void termChanged() {
        follower.termChanged();
        reads.leaderChanged();
    }

    private void stepDown(String reason, long nowMs) {
        if (leader == null) {
            return;
        }
        LOG.info("No longer leading term {}: {}", term(), reason);
        leader = null;
        succession = null;
        transfer = null;
        reads.leaderChanged();
        election.standBy(nowMs);
    }

    /** The connection to a peer broke. If it leads, it has probably crashed; safety does not rest on the hint. */
    public void linkBroke(String address, long nowMs) {
        Replica known = election.leader();
        if (leader == null && known != null && address.equals(addresses.of(known))) {
            election.hurry(nowMs);
        }
    }

    /** The last {@link Effects#write} is durable. */
    public void written() {
        writes.finish();
        log.writeFinished();
        if (leader != null) {
            leader.advanceCommit();
        }
    }

    /** Housekeeping, to be called every {@link Timing#tickMs} and followed by a flush. */
    public void tick(long nowMs) {
        log.shrinkCache(limits.cacheBytes());
        if (nowMs >= saveCommitAtMs) {
            log.saveCommit();
        }
        if (leader != null && !leader.hearsMajority(nowMs)) {
            stepDown("no majority is in touch", nowMs);
        } else if (isStalled(nowMs) && voters.all().size() > 1) {
            stepDown("the disk has not finished a write in %d ms".formatted(writes.busyForMs(nowMs)), nowMs);
        }
        if (leader != null) {
            leader.tend(addresses, nowMs);
        }
        if (canPropose() && verifyNotNull(leader).hasLearners()) {
            verifyNotNull(succession).replaceLostDisk(nowMs);
        }
    }

    public boolean canPropose() {
        return leader != null && transfer == null;
    }

    /** Adds an entry to the log by the next flush, and returns its index. */
    public long propose(ByteString data) {
        verify(canPropose(), "not taking proposals");
        verify(data.size() <= Limits.MAX_ENTRY_BYTES, "an entry of %s bytes cannot be replicated", data.size());
        return verifyNotNull(leader).propose(data);
    }

    /** Returns a ticket, which a later {@link Effects#grants} covers once a leader is confirmed. */
    public long requestRead() {
        return reads.issueTicket();
    }

    /** Starts to hand over to another voter, unless a transfer is under way. It gives up after a while. */
    public void transferTo(Replica target, long nowMs) {
        verify(voters.contains(target) && !target.equals(self), "cannot hand over to %s", target);
        if (canPropose()) {
            transfer = new Transfer(target, outbox, timing, nowMs);
        }
    }

    /** The voters that this leader could hand over to, the best first. */
    public Stream<Replica> successors(long nowMs) {
        return leader == null ? Stream.empty() : leader.successors(nowMs);
    }

    public boolean canChangeVoters() {
        return canPropose() && verifyNotNull(succession).canBegin();
    }

    /** Begins a change, which later leaders finish too. Each newcomer must be one of the {@link #followers}. */
    public void changeVoters(List<Member> next) {
        verify(canPropose(), "not taking proposals");
        verifyNotNull(succession).begin(next);
    }

    /** Keeps a snapshot whose bytes the store has written. Raft fills in its term and membership. */
    public void addSnapshot(SnapshotMeta.Builder snapshot) {
        if (snapshot.getIndex() < log.newestSnapshot().getIndex()) {
            // A leader's snapshot overtook it.
            writes.add(new StoreChange.DiscardSnapshot(snapshot.getIndex()));
        } else {
            log.addSnapshot(snapshot.setTerm(log.termAt(snapshot.getIndex()))
                    .setMembership(log.membershipAt(snapshot.getIndex()))
                    .build());
        }
    }

    /** Drops the entries that one of the log's snapshots covers, and the older snapshots. */
    public void trimTo(SnapshotMeta snapshot) {
        log.trimTo(snapshot);
    }

    /** Acts on all input so far, and on the time. */
    public Effects flush(long nowMs) {
        if (promises.founding() == null) {
            admission.sayHello(nowMs);
            admission.foundIfReady(nowMs);
        }
        if (startIfFounded(nowMs) && leader == null) {
            flushAsFollower(nowMs);
        }
        if (leader != null) {
            flushAsLeader(leader, nowMs);
        }
        List<StoreChange> write = List.of();
        if (writes.canStart()) {
            log.writeStarting();
            write = writes.start(nowMs);
            // The commit index rides along with other writes, and gets one of its own only in a lull.
            saveCommitAtMs = nowMs + timing.heartbeatMs();
        }
        return new Effects(outbox.drain(), write, reads.drain());
    }

    private void flushAsFollower(long nowMs) {
        if (election.hasWon()) {
            leader = new Leader(promises, voters, log, outbox, timing, limits, nowMs);
            succession = new Succession(leader, roster, admission);
            election.follow(self, nowMs);
            snapshots.abandon();
            termChanged();
            return;
        }
        election.checkDeadline(writes.busyForMs(nowMs), nowMs);
        follower.flush();
        snapshots.flush();
        Replica known = election.leader();
        if (known != null) {
            reads.flushAsFollower(known, nowMs);
        } else if (!isRemoved()) {
            // Even one that takes itself for a voter may have been replaced while it was away.
            admission.sayHello(nowMs);
        }
    }

    private void flushAsLeader(Leader leader, long nowMs) {
        if (transfer == null) {
            verifyNotNull(succession).advance();
        }
        boolean departing = roster.isSettled() && !isVoter();
        if (departing) {
            leader.successors(nowMs).findFirst().ifPresent(successor -> transferTo(successor, nowMs));
        }
        reads.flushAsLeader(leader);
        leader.flush(nowMs);
        if (transfer != null && transfer.hasExpired(nowMs)) {
            transfer = null;
        } else if (transfer != null && leader.isCaughtUp(transfer.target())) {
            transfer.prompt(nowMs);
        }
        if (departing && transfer == null) {
            stepDown("it is no longer a voter", nowMs);
        }
    }

    public Replica self() {
        return self;
    }

    /** Null while the node is blank. */
    public @Nullable Founding founding() {
        return promises.founding();
    }

    /** The voters that a blank node has yet to hear from. */
    public List<Integer> awaitedFounders(long nowMs) {
        return admission.awaited(nowMs);
    }

    public long term() {
        return promises.term();
    }

    public Roster roster() {
        return roster;
    }

    public boolean isVoter() {
        return voters.contains(self);
    }

    /** Whether an operator has taken this node out of the quorum, and it has nothing left to do. */
    public boolean isRemoved() {
        return leader == null && (admission.isDismissed() || roster.isRemoved(self));
    }

    public boolean isLeader() {
        return leader != null;
    }

    public @Nullable Replica leader() {
        return election.leader();
    }

    /** Empty unless this node leads. */
    public Collection<Progress> followers() {
        return leader == null ? List.of() : leader.followers();
    }

    public boolean isReceivingSnapshot() {
        return snapshots.isStaging();
    }

    public boolean isStalled(long nowMs) {
        return writes.busyForMs(nowMs) >= timing.diskStallMs();
    }

    public LogView log() {
        return log;
    }
}
