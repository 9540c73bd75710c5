package io.quorate.server.core.calls;

import com.google.common.collect.Streams;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.NodeStatuses;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.replication.Progress;
import io.quorate.server.core.digests.Comparison;
import io.quorate.server.core.peers.Presence;
import io.quorate.server.core.state.CommittedState;
import io.quorate.transport.Ticker;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What this node can say of itself and its quorum. */
public final class NodeView {
    /** All that a status is made from, but for what never changes. */
    private record Facts(
            @Nullable Founding founding,
            Membership voters,
            long committedVersion,
            @Nullable Replica leader,
            long term,
            boolean current,
            long awaitedOffset,
            long offset) {}

    private final Raft raft;
    private final CommittedState state;
    private final Presence presence;

    /** The voters, until the node has a log to say who they are. */
    private final Map<Integer, String> chartered;

    private final long sessionTimeoutMs;
    private final Ticker clock;
    private long awaitedOffset;
    // Every stream asks for the status, so they share one until it changes.
    private @Nullable Facts statusFacts;
    private NodeStatus status = NodeStatus.getDefaultInstance();

    public NodeView(
            Raft raft,
            CommittedState state,
            Presence presence,
            Map<Integer, String> chartered,
            long sessionTimeoutMs,
            Ticker clock) {
        this.raft = raft;
        this.state = state;
        this.presence = presence;
        this.chartered = chartered;
        this.sessionTimeoutMs = sessionTimeoutMs;
        this.clock = clock;
    }

    public long awaitedOffset() {
        return awaitedOffset;
    }

    void setAwaitedOffset(long offset) {
        awaitedOffset = offset;
    }

    public boolean isCurrent() {
        return raft.leader() != null && !raft.isRemoved() && !raft.isStalled(clock.nowMs()) && !isTakingSnapshot();
    }

    public QuorumStatus.Member.Role role() {
        return roleOf(raft.self());
    }

    /** The committed one. */
    public MetadataImage image() {
        return state.image();
    }

    boolean isTakingSnapshot() {
        return raft.isReceivingSnapshot() || state.isOutrun();
    }

    public String whyNotCurrent() {
        int nodeId = raft.self().getNodeId();
        if (isTakingSnapshot()) {
            return "Controller %d is catching up by snapshot. Ask another.".formatted(nodeId);
        }
        return raft.isStalled(clock.nowMs())
                ? "The disk of controller %d hangs. Ask another.".formatted(nodeId)
                : whyLeaderless();
    }

    /** Why a call could not get the leader's part done. */
    String whyLeaderless() {
        NodeStatus own = status();
        return own.hasLeaderId()
                ? "Controller %d could not get an answer from the leader in time.".formatted(own.getNodeId())
                : NodeStatuses.whyLeaderless(own);
    }

    public NodeStatus status() {
        var facts = new Facts(
                raft.founding(),
                raft.roster().inForce(),
                raft.roster().committed().getVersion(),
                raft.leader(),
                raft.term(),
                isCurrent(),
                awaitedOffset,
                state.image().offset());
        if (!facts.equals(statusFacts)) {
            statusFacts = facts;
            status = statusOf(facts);
        }
        return status;
    }

    private NodeStatus statusOf(Facts facts) {
        var built = NodeStatus.newBuilder()
                .setNodeId(raft.self().getNodeId())
                .setTerm(facts.term())
                .setCurrent(facts.current())
                .setAwaitedOffset(facts.awaitedOffset())
                .setOffset(facts.offset())
                .setSessionTimeoutMs(sessionTimeoutMs)
                .setControllersVersion(facts.committedVersion());
        Founding founding = facts.founding();
        built.putAllControllers(founding == null ? chartered : Roster.addressesOf(facts.voters()));
        if (founding != null) {
            built.setHistory(founding.getHistory())
                    .addAllAncestors(founding.getOrigin().getAncestorsList());
        }
        Replica leader = facts.leader();
        return (leader == null ? built : built.setLeaderId(leader.getNodeId())).build();
    }

    public QuorumStatus quorum() {
        NodeStatus own = status();
        var quorum = QuorumStatus.newBuilder()
                .setOffset(own.getOffset())
                .setClusterId(own.getHistory().getClusterId())
                .setLeaderId(own.hasLeaderId() ? own.getLeaderId() : -1)
                .setTerm(own.getTerm());

        if (raft.founding() == null) {
            chartered.forEach((nodeId, address) -> quorum.addMembersBuilder()
                    .setId(nodeId)
                    .setAddress(address)
                    .setRole(QuorumStatus.Member.Role.FOLLOWER)
                    .setReachable(nodeId == own.getNodeId())
                    .setLag(-1));
            return quorum.build();
        }
        // A learner is shown in the place of the voter whose id and address it has taken.
        Map<String, QuorumStatus.Member> members = new LinkedHashMap<>();
        Stream<Replica> learners = raft.followers().stream()
                .filter(follower -> follower.isReachable(clock.nowMs()))
                .map(Progress::replica);
        Streams.concat(raft.roster().voters().stream(), learners, Stream.of(raft.self()))
                .distinct()
                .map(this::member)
                .forEach(member -> members.put(member.getId() + "@" + member.getAddress(), member));
        members.values().stream()
                .sorted(Comparator.comparingInt(QuorumStatus.Member::getId))
                .forEach(quorum::addMembers);
        return quorum.build();
    }

    private QuorumStatus.Member member(Replica replica) {
        var member = QuorumStatus.Member.newBuilder()
                .setId(replica.getNodeId())
                .setAddress(raft.roster().addressOf(replica))
                .setRole(roleOf(replica))
                .setVersion(presence.of(replica).getVersion())
                .setReachable(presence.isConnected(replica))
                .setLag(raft.isLeader() ? 0 : -1);
        for (Progress follower : raft.followers()) {
            if (follower.replica().equals(replica)) {
                member.setReachable(member.getReachable() && follower.isReachable(clock.nowMs()))
                        .setLag(Math.max(0, raft.log().commitIndex() - follower.durableIndex()));
            }
        }
        return member.build();
    }

    private QuorumStatus.Member.Role roleOf(Replica replica) {
        if (replica.equals(raft.leader())) {
            return QuorumStatus.Member.Role.LEADER;
        }
        return raft.roster().isSettledVoter(replica)
                ? QuorumStatus.Member.Role.FOLLOWER
                : QuorumStatus.Member.Role.LEARNER;
    }

    public Comparison compareDigests() {
        return new Comparison(raft.roster(), presence);
    }

    /** Empty if that replica serves no Kafka brokers, or has not said. */
    public String kafkaAddressOf(Replica replica) {
        return presence.of(replica).getKafkaAddress();
    }

    boolean isConnected(Replica replica) {
        return presence.isConnected(replica);
    }

    long digestedAtMs() {
        return presence.digestedAtMs();
    }

    int ownFormatLevel() {
        return presence.own().getFormatLevel();
    }

    /** The highest that every voter and learner is known to read. */
    int commonFormatLevel() {
        return presence.commonFormatLevel(raft.followers().stream().map(Progress::replica));
    }
}
