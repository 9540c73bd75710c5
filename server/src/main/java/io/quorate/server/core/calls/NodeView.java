package io.quorate.server.core.calls;

import io.quorate.metadata.MetadataImage;
import io.quorate.proto.NodeStatuses;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import io.quorate.raft.replication.Progress;
import io.quorate.server.core.peers.Peers;
import io.quorate.server.core.state.CommittedState;
import io.quorate.transport.Address;
import io.quorate.transport.Ticker;
import java.util.Map;

/** What this node can say of itself and its quorum. */
public final class NodeView {
    private final Raft raft;
    private final CommittedState state;
    private final Peers peers;
    private final Map<Integer, Address> addresses;
    private final long sessionTimeoutMs;
    private final Ticker clock;
    private long awaitedOffset;

    public NodeView(
            Raft raft,
            CommittedState state,
            Peers peers,
            Map<Integer, Address> addresses,
            long sessionTimeoutMs,
            Ticker clock) {
        this.raft = raft;
        this.state = state;
        this.peers = peers;
        this.addresses = addresses;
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
        return raft.leader() != null && !raft.isStalled(clock.nowMs()) && !isTakingSnapshot();
    }

    public QuorumStatus.Member.Role role() {
        return raft.isLeader()
                ? QuorumStatus.Member.Role.LEADER
                : raft.founding() != null && raft.isSettledVoter(raft.self())
                        ? QuorumStatus.Member.Role.FOLLOWER
                        : QuorumStatus.Member.Role.LEARNER;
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
        NodeStatus status = status();
        return status.hasLeaderId()
                ? "Controller %d could not get an answer from the leader in time.".formatted(status.getNodeId())
                : NodeStatuses.whyLeaderless(status);
    }

    public NodeStatus status() {
        var status = NodeStatus.newBuilder()
                .setNodeId(raft.self().getNodeId())
                .setTerm(raft.term())
                .setCurrent(isCurrent())
                .setAwaitedOffset(awaitedOffset)
                .setOffset(state.image().offset())
                .setSessionTimeoutMs(sessionTimeoutMs);
        addresses.forEach((nodeId, address) -> status.putControllers(nodeId, address.toString()));
        Founding founding = raft.founding();
        if (founding != null) {
            status.setHistory(founding.getHistory())
                    .addAllAncestors(founding.getOrigin().getAncestorsList());
        }
        Replica leader = raft.leader();
        return (leader == null ? status : status.setLeaderId(leader.getNodeId())).build();
    }

    public QuorumStatus quorum() {
        NodeStatus own = status();
        var quorum = QuorumStatus.newBuilder()
                .setOffset(own.getOffset())
                .setClusterId(own.getHistory().getClusterId())
                .setLeaderId(own.hasLeaderId() ? own.getLeaderId() : -1)
                .setTerm(own.getTerm());
        addresses.forEach((nodeId, address) ->
                quorum.addMembers(member(nodeId, quorum.getLeaderId()).setAddress(address.toString())));
        return quorum.build();
    }

    private QuorumStatus.Member.Builder member(int nodeId, int leaderId) {
        boolean isLearner = nodeId == raft.self().getNodeId() && !raft.isVoter();
        var member = QuorumStatus.Member.newBuilder()
                .setId(nodeId)
                .setVersion(peers.versionOf(nodeId))
                .setReachable(peers.isConnected(nodeId))
                .setLag(raft.isLeader() ? 0 : -1);
        // A learner comes after the voter whose id it has taken, and is shown in its place.
        for (Progress follower : raft.followers()) {
            if (follower.replica().getNodeId() == nodeId) {
                isLearner = !raft.isSettledVoter(follower.replica());
                member.setReachable(peers.isConnected(nodeId) && follower.isReachable(clock.nowMs()))
                        .setLag(Math.max(0, raft.log().commitIndex() - follower.durableIndex()));
            }
        }
        return member.setRole(
                nodeId == leaderId
                        ? QuorumStatus.Member.Role.LEADER
                        : isLearner ? QuorumStatus.Member.Role.LEARNER : QuorumStatus.Member.Role.FOLLOWER);
    }
}
